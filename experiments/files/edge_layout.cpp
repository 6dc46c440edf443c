#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include <gramsmith/experiments/files/edge_layout.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/separator.hpp>

namespace gramsmith::detail {
namespace {

struct EndNames {
  std::string_view source;
  std::string_view target;
  /// Whether features seldom have these names.
  bool telling = true;
};

constexpr auto end_names = std::to_array<EndNames>({{"source", "target"},
                                                    {"source", "destination"},
                                                    {"from", "to"},
                                                    {"src", "dst"},
                                                    {"fromnodeid", "tonodeid"},
                                                    {"node1", "node2"},
                                                    {"id1", "id2"},
                                                    {"u", "v", false},
                                                    {"i", "j", false},
                                                    {"row", "col", false},
                                                    {"row", "column", false}});

std::string plain_name(std::string name) {
  std::erase_if(name, [](char c) { return c == '_' || c == ' ' || c == '.' || c == '#'; });
  return lower_case(std::move(name));
}

std::optional<std::size_t> column_named(const Texts& header, std::string_view name) {
  const auto found = std::ranges::find(header, name, plain_name);
  return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

const EndNames* ends_named_in(const Texts& header) {
  const auto* found = std::ranges::find_if(end_names, [&](const EndNames& names) {
    return column_named(header, names.source) && column_named(header, names.target);
  });
  return found == end_names.end() ? nullptr : found;
}

/// Whether one of a row's first two cells stands in a row below, as a node would.
bool recurs(const Row& row, std::span<const Row> below) {
  const auto ends = [](const Row& any) {
    return std::span(any.cells).first(std::min<std::size_t>(any.cells.size(), 2));
  };
  return std::ranges::any_of(below, [&](const Row& other) {
    const auto own = ends(row);
    const auto shared = std::ranges::find_first_of(own, ends(other));
    return shared != own.end() && !shared->empty();
  });
}

std::size_t commonest_width(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const Row& row : rows) {
    counts[row.used_width()] += row.starts_like_comment() ? 1 : rows.size();
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

bool has_numeric_ends(const Row& row) {
  return row.cells.size() > 1 && parse_cell(row.cells[0]) && parse_cell(row.cells[1]);
}

/// The header that pandas gives unnamed columns, where it cannot be an edge.
bool from_pandas(const Row& row, bool numbered) {
  const bool indexed = row.cells.front().empty();
  const Texts names(row.cells.begin() + (indexed ? 1 : 0), row.cells.end());
  return (indexed || !numbered) && (names == Texts{"0", "1"} || names == Texts{"0", "1", "2"});
}

bool names_an_index(const std::string& name) {
  const std::string plain = plain_name(name);
  return plain.empty() || plain == "id" || plain == "index" || plain == "unnamed:0" ||
         plain == "edgeid";
}

/// The number of rows above the first edge. A row without letters is a faulty edge, not a title.
std::size_t count_headings(std::span<const Row> rows, std::size_t width) {
  constexpr std::size_t most = 20;
  for (std::size_t index = 0; index < std::min(rows.size() - 1, most); ++index) {
    if (ends_named_in(rows[index].cells) != nullptr &&
        !recurs(rows[index], rows.subspan(index + 1))) {
      return index + 1;
    }
  }
  const bool numbered =
      2 * static_cast<std::size_t>(std::ranges::count_if(rows, has_numeric_ends)) >= rows.size();
  std::size_t count = 0;
  for (; count < std::min(rows.size() - 1, most); ++count) {
    const Row& row = rows[count];
    const bool fits = row.used_width() == width &&
                      (width < 3 || parse_cell(row.cells[width - 1])) &&
                      (!numbered || parse_cell(row.cells[0]) || parse_cell(row.cells[1]));
    if (!from_pandas(row, numbered) && (fits || std::ranges::none_of(row.cells, has_letter) ||
                                        recurs(row, rows.subspan(count + 1)))) {
      break;
    }
  }
  return count;
}

void assign_edge_columns(EdgeLayout& layout) {
  layout.weight = column_named(layout.header, "weight");
  const bool indexed = !layout.header.empty() && names_an_index(layout.header.front()) &&
                       layout.width > (layout.weight ? 3 : 2);
  layout.source = indexed ? 1 : 0;
  layout.target = layout.source + 1;
  if (const EndNames* names = ends_named_in(layout.header)) {
    layout.source = column_named(layout.header, names->source).value_or(0);
    layout.target = column_named(layout.header, names->target).value_or(1);
  }
  std::vector<std::size_t> others;
  for (std::size_t column = indexed ? 1 : 0; column < layout.width; ++column) {
    if (column != layout.source && column != layout.target) {
      others.push_back(column);
    }
  }
  const auto numeric = [&](const Row& row) {
    return others[0] < row.cells.size() && parse_cell(row.cells[others[0]]);
  };
  if (!layout.weight && others.size() == 1 &&
      (layout.header.empty() ||
       (!names_an_index(layout.header[others[0]]) && std::ranges::any_of(layout.rows, numeric)))) {
    layout.weight = others.front();
  }
  if (layout.header.empty()) {
    return;
  }
  for (const std::size_t column : others) {
    layout.notes.push_back(
        concat("column ", column + 1, " (", layout.header[column], ")",
               column == layout.weight ? " holds the weights" : " was left out"));
  }
}

/// Nodes come up again and again, at either end, and pairs seldom do.
bool links_nodes(const EdgeLayout& layout) {
  std::set<std::string_view> sources;
  std::set<std::string_view> targets;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const Row& row : layout.rows) {
    if (row.used_width() == layout.width) {
      sources.insert(row.cells[layout.source]);
      targets.insert(row.cells[layout.target]);
      pairs.emplace(row.cells[layout.source], row.cells[layout.target]);
    }
  }
  sources.merge(targets);  // What is left in `targets` is in both.
  const auto is_quantity = [](std::string_view cell) {
    return parse_cell(cell) && !parse_count(cell);
  };
  return pairs.size() > 3 && !targets.empty() && sources.size() <= pairs.size() + 1 &&
         3 * pairs.size() >= 2 * layout.rows.size() && std::ranges::none_of(sources, is_quantity);
}

}  // namespace

bool tidy_edge_row(Row& row, std::size_t width) {
  if (row.cells.size() > 2 && row.cells[2].starts_with('{') && row.cells.back().ends_with('}')) {
    const auto key =
        std::find_if(row.cells.begin() + 2, row.cells.end() - 1,
                     [](std::string_view cell) { return cell.ends_with("'weight':"); });
    std::string weight = key == row.cells.end() - 1 ? "1" : *std::next(key);
    // NumPy 2 prints its numbers as np.float64(0.5).
    weight.erase(0, weight.find('(') + 1);
    row.cells[2] = weight.substr(0, weight.find_first_of("),}"));
    row.cells.resize(3);
  }
  const std::string& first = row.cells.front();
  return !row.starts_like_comment() ||
         (row.used_width() == width && first.size() > 1 && first[1] != ' ');
}

std::optional<EdgeLayout> find_edge_layout(std::vector<Row> rows) {
  if (rows.empty()) {
    return std::nullopt;
  }
  for (Row& row : rows) {
    tidy_edge_row(row, 0);
  }
  EdgeLayout layout{commonest_width(rows)};
  std::erase_if(rows, [&](Row row) { return !tidy_edge_row(row, layout.width); });
  if (rows.empty() || layout.width < 2) {
    return std::nullopt;
  }
  const std::size_t headings = count_headings(rows, layout.width);
  layout.rows.assign(rows.begin() + static_cast<std::ptrdiff_t>(headings), rows.end());
  if (headings > 0) {
    const Row& last = rows[headings - 1];
    layout.notes.push_back(concat("the edges begin on line ", layout.rows.front().line));
    // R leaves out the header of its row numbers.
    const bool short_by_one =
        last.used_width() + 1 == layout.width && layout.width > 2 && numbered_from_one(layout.rows);
    if (short_by_one || last.used_width() >= layout.width) {
      layout.header.assign(short_by_one ? 1 : 0, "");
      std::copy_n(last.cells.begin(), last.used_width(), std::back_inserter(layout.header));
    }
    if (layout.header.size() > layout.width && ends_named_in(layout.header) == nullptr) {
      layout.header.clear();
    }
    layout.width = std::max(layout.width, layout.header.size());
  } else if (const Row& first = rows.front(); rows.size() > 2 && !has_numeric_ends(first) &&
                                              layout.width == 2 &&
                                              !recurs(first, std::span(rows).subspan(1))) {
    layout.notes.push_back(
        concat("line ", first.line,
               " is read as an edge; if it is a header, name its columns source and target"));
  }
  assign_edge_columns(layout);
  return layout;
}

Likeness likeness_to_edges(const Texts& lines) {
  const char separator = separator_of_pairs(lines);
  std::vector<Row> rows;
  for (const std::string& line : lines) {
    if (Texts cells = cells_of(line, separator); !cells.empty()) {
      rows.push_back({rows.size() + 1, std::move(cells), line.starts_with('"')});
    }
  }
  const std::optional<EdgeLayout> layout = find_edge_layout(std::move(rows));
  if (!layout) {
    return Likeness::none;
  }
  const EndNames* names = ends_named_in(layout->header);
  const bool has_more =
      layout->width > std::max(layout->target + 1, layout->weight.value_or(0) + 1);
  if (names != nullptr && names->telling && layout->source < 2 &&
      layout->target == layout->source + 1) {
    return has_more ? Likeness::some : Likeness::plain;
  }
  // Whole numbers below other names, such as age and income, are features.
  const bool named_features =
      names == nullptr && !layout->header.empty() &&
      std::ranges::any_of(layout->rows, [&](const Row& row) {
        return layout->target < row.cells.size() && parse_cell(row.cells[layout->target]);
      });
  return !has_more && layout->width <= 4 && !named_features && links_nodes(*layout)
             ? Likeness::some
             : Likeness::none;
}

}  // namespace gramsmith::detail

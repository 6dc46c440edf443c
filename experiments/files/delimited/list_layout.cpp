#include <algorithm>
#include <map>
#include <span>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t max_headings = 20;

/// Whether one of a row's first two cells stands in a row below, as a node would.
bool recurs(const Row& row, std::span<const Row> below) {
  return std::ranges::any_of(below, [&](const Row& other) {
    return std::ranges::any_of(std::initializer_list<std::size_t>{0, 1}, [&](std::size_t end) {
      return !row.at(end).empty() && (row.at(end) == other.at(0) || row.at(end) == other.at(1));
    });
  });
}

std::size_t commonest_width(std::span<const Row> rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts{{0, 0}};
  for (const Row& row : rows) {
    counts[row.used_width()] += row.starts_like_comment() ? 1 : rows.size();
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

bool has_numeric_ends(const Row& row) { return parse_cell(row.at(0)) && parse_cell(row.at(1)); }

/// The header that pandas gives unnamed columns, where it cannot be an edge.
bool from_pandas(const Row& row, bool numbered) {
  const bool indexed = row.cells.front().empty();
  const Texts names(row.cells.begin() + (indexed ? 1 : 0), row.cells.end());
  return (indexed || !numbered) && (names == Texts{"0", "1"} || names == Texts{"0", "1", "2"});
}

/// Nodes may be called "gene1" and "gene2" too, but then have a number beside them, or nothing.
bool heads_edges(const Row& row, std::span<const Row> below) {
  const std::optional<NamedEnds> ends = named_ends(row.cells);
  if (!ends || recurs(row, below)) {
    return false;
  }
  const std::string stem = plain_name(row.cells[ends->source]);
  const auto is_sibling = [&](const Row& other) {
    return plain_name(other.at(ends->source)).starts_with(stem.substr(0, stem.size() - 1));
  };
  return ends->sign == Sign::strong || stem.size() == 1 || !is_sibling(below.front());
}

/// The number of rows above the first edge. A row without letters is a faulty edge, not a title.
std::size_t count_edge_headings(std::span<const Row> rows, std::size_t width) {
  const std::size_t most = std::min(rows.size() - 1, max_headings);
  for (std::size_t index = 0; index < most; ++index) {
    const Row& row = rows[index];
    if (!parse_cell(row.cells.back()) && heads_edges(row, rows.subspan(index + 1))) {
      return index + 1;
    }
  }
  const bool numbered =
      2 * static_cast<std::size_t>(std::ranges::count_if(rows, has_numeric_ends)) >= rows.size();
  std::size_t count = 0;
  for (; count < most; ++count) {
    const Row& row = rows[count];
    const std::string_view last = row.at(width - 1);
    const bool fits = row.used_width() == width &&
                      (width < 3 || parse_value(last) || is_date(last) || last.starts_with('{')) &&
                      (!numbered || parse_cell(row.cells[0]) || parse_cell(row.cells[1]));
    // A name with a space makes an edge too wide.
    const bool spilt =
        !numbered && row.used_width() > width && count == 0 &&
        recurs({0, {row.cells[row.used_width() - width], row.cells[row.used_width() - width + 1]}},
               rows.subspan(1));
    if (!from_pandas(row, numbered) &&
        (fits || spilt || std::ranges::none_of(row.cells, has_letter) ||
         recurs(row, rows.subspan(count + 1)))) {
      break;
    }
  }
  return count;
}

/// Moves the first `headings` rows out of the body. The last of them is the header, if it fits.
void take_headings(Layout& layout, std::size_t headings) {
  const std::span<const Row> body = std::span(layout.rows).subspan(headings);
  if (headings > 0 && !body.empty()) {
    const Row& last = layout.rows[headings - 1];
    // R leaves out the header of its row numbers.
    const bool short_by_one =
        last.used_width() + 1 == layout.width && layout.width > 2 && numbered_from(1, body);
    // Columns of a header that names the roles may be empty below it.
    const bool telling = named_ends(last.cells) || named_label_columns(last.cells);
    if (short_by_one || last.used_width() == layout.width ||
        (telling && last.used_width() > layout.width)) {
      layout.header.assign(short_by_one ? 1 : 0, "");
      std::copy_n(last.cells.begin(), last.used_width(), std::back_inserter(layout.header));
      layout.width = layout.header.size();
    }
  }
  layout.rows.erase(layout.rows.begin(),
                    layout.rows.begin() + static_cast<std::ptrdiff_t>(headings));
}

}  // namespace

bool is_edge_comment(const Row& row, std::size_t width) {
  const std::string& first = row.cells.front();
  return row.starts_like_comment() &&
         (row.used_width() != width || first.size() == 1 || first[1] == ' ');
}

Layout find_edge_layout(std::vector<Row> rows, char separator) {
  Layout layout{separator, commonest_width(rows)};
  const auto is_comment = [&](const Row& row) { return is_edge_comment(row, layout.width); };
  const auto body = std::ranges::find_if_not(rows, is_comment);
  if (body == rows.end() || layout.width < 2) {
    return layout;
  }
  const std::optional<Texts> commented = header_in_comment(rows, body->line, layout.width);
  std::erase_if(rows, is_comment);
  layout.rows = std::move(rows);
  const std::size_t headings = count_edge_headings(layout.rows, layout.width);
  take_headings(layout, headings);
  const Row& first = layout.rows.front();
  if (headings > 0) {
    layout.notes.push_back(concat("the edges begin on line ", first.line));
  } else if (commented && named_ends({commented->at(0), commented->at(1)})) {
    layout.header = *commented;
  } else if (layout.rows.size() > 2 && !has_numeric_ends(first) && layout.width == 2 &&
             !recurs(first, std::span(layout.rows).subspan(1))) {
    layout.notes.push_back(
        concat("line ", first.line,
               " is read as an edge; if it is a header, name its columns source and target"));
  }
  return layout;
}

Layout find_point_layout(const Texts& lines, const PointIds& points, std::size_t per_row) {
  const char separator = find_separator(lines, &points);
  Layout layout{.separator = separator, .rows = split_rows(lines, separator)};
  const std::span<const Row> all = layout.rows;
  // A number is meant as a point, if perhaps as one that is not there.
  const auto is_point = [&](std::string_view cell) {
    return points.contains(std::string(cell)) || parse_cell(cell);
  };
  const auto is_data = [&](const Row& row) {
    return is_point(row.at(0)) ||
           (per_row == 2 && !row.at(0).empty() &&
            (std::ranges::none_of(row.cells, has_letter) ||
             (is_point(row.at(1)) && row.used_width() == all.back().used_width())));
  };
  const std::span<const Row> top = all.first(std::min(all.size(), max_headings));
  const auto named = std::ranges::find_if(top, [&](const Row& row) {
    return !is_data(row) && (per_row == 1 ? named_label_columns(row.cells).has_value()
                                          : named_ends(row.cells).has_value());
  });
  const auto headings = static_cast<std::size_t>(
      named != top.end() ? named - top.begin() + 1
                         : std::ranges::find_if(all, is_data) - all.begin());
  layout.width = commonest_width(all.subspan(headings));
  take_headings(layout, headings);
  if (headings > 0 && !layout.rows.empty()) {
    layout.notes.push_back(concat("the ", per_row == 1 ? "labels" : "pairs", " begin on line ",
                                  layout.rows.front().line));
  }
  return layout;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <regex>

#include <gramsmith/experiments/files/delimited/column_names.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/number_style.hpp>
#include <gramsmith/experiments/files/delimited/roles.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

[[noreturn]] void refuse_pair(const Row& row, bool with_values) {
  reject("line ", row.line, " has ", row.used_width(), row.used_width() == 1 ? " cell" : " cells",
         ", but each row needs two points", with_values ? " and a number" : " and nothing else");
}

std::vector<Entry> entries_of(Layout& layout, const PointIds& points, bool with_values) {
  // Without a header, no column can be told to be something else.
  const bool headed = layout.header.size() > 1;
  if (!headed) {
    layout.header.clear();
    layout.width = with_values ? 3 : 2;
  }
  const Columns columns = pair_roles(
      layout,
      {.weight_column = !headed && with_values ? std::optional<std::string>("3") : std::nullopt});
  const std::optional<std::size_t> value = columns.with(Role::weight);
  if (value.has_value() != with_values || !columns.open().empty()) {
    refuse_pair(layout.rows.front(), with_values);
  }
  const std::size_t source = columns.with(Role::source).value_or(0);
  const std::size_t target = columns.with(Role::target).value_or(1);
  NumberStyle style(layout, columns.all_with(Role::weight), std::nullopt);
  std::vector<Entry> entries;
  for (const Row& row : layout.rows) {
    if (row.used_width() > layout.width || row.at(target).empty() ||
        (value && row.at(*value).empty())) {
      refuse_pair(row, with_values);
    }
    entries.push_back(
        {points.find(std::string(row.at(source)), row.line),
         points.find(std::string(row.at(target)), row.line),
         value ? style.read(row.at(*value), [&] { return concat("line ", row.line); }) : 0.0});
  }
  style.finish(layout.notes);
  return entries;
}

/// Nothing if the cell is no word for either kind of pair.
std::optional<bool> means_same(std::string_view cell) {
  static const std::map<std::string, bool> words{
      {"same", true},  {"similar", true},     {"must", true},    {"mustlink", true},
      {"ml", true},    {"yes", true},         {"true", true},    {"different", false},
      {"diff", false}, {"dissimilar", false}, {"cannot", false}, {"cannotlink", false},
      {"cl", false},   {"no", false},         {"y", true},       {"n", false},
      {"false", false}};
  if (const auto number = parse_cell(cell)) {
    return *number == 1.0 || *number == 0.0 || *number == -1.0 ? std::optional(*number > 0.0)
                                                               : std::nullopt;
  }
  const auto found = words.find(plain_name(cell));
  return found != words.end() ? std::optional(found->second) : std::nullopt;
}

constexpr std::array<std::string_view, 6> answers{"yes", "no", "y", "n", "true", "false"};

/// Under such a header, yes and 1 mean a different pair. One that names both kinds asks nothing.
bool asks_if_different(std::string_view header) {
  static const std::regex different(
      "(is|are)?(not.*|diff[a-z]*|dissimilar|cannot.*|cl|apart)(pair|class|group|cluster|label)?");
  const std::string name = plain_name(header);
  return std::regex_match(name, different) && !name.starts_with("note") &&
         !name.ends_with("orsame");
}

/// The last column that holds such words, or else the last that holds such numbers.
std::size_t kind_column(const Layout& layout) {
  std::vector<std::size_t> merits(std::max<std::size_t>(layout.width, 3));
  for (const Row& row : layout.rows) {
    for (std::size_t column = 0; column < merits.size(); ++column) {
      merits[column] += !means_same(row.at(column)) ? 0 : 1 + (parse_cell(row.at(column)) ? 0 : 1);
    }
  }
  return merits.rend() - std::ranges::max_element(merits | std::views::reverse) - 1;
}

KnownPairs known_pairs_of(Layout& layout, const PointIds& points) {
  if (layout.width < 3) {
    reject("line ", layout.rows.front().line, " needs two points, and then same or different");
  }
  const std::size_t kind = kind_column(layout);
  ReadOptions options{.weight_column = concat(kind + 1)};
  for (std::size_t column = 0; layout.width > 3 && column < layout.header.size(); ++column) {
    static const std::regex counter("(pair|constraint|row)(id|no|nr|number|index)?|id|no|nr|index");
    if (column != kind && std::regex_match(plain_name(layout.header[column]), counter)) {
      options.drop.push_back(concat(column + 1));
    }
  }
  const Columns columns = pair_roles(layout, options);
  const std::size_t source = columns.with(Role::source).value_or(0);
  const std::size_t target = columns.with(Role::target).value_or(1);
  if (layout.header.empty() && layout.width > 3) {
    reject("has ", layout.width, " columns and no header that tells which hold the two points");
  }
  const bool is_negated = !layout.header.empty() && asks_if_different(layout.header[kind]);
  if (!layout.header.empty() && (layout.width > 3 || is_negated)) {
    layout.notes.push_back(concat("the points are in ", columns.describe(source), " and ",
                                  columns.describe(target), ", and yes or 1 in ",
                                  columns.describe(kind), " means ",
                                  is_negated ? "different" : "same"));
  }
  KnownPairs pairs;
  for (const Row& row : layout.rows) {
    const std::string word = plain_name(row.at(kind));
    const std::optional<bool> same = means_same(row.at(kind));
    if (!same) {
      reject("line ", row.line, " needs same or different beside its two points, but has ",
             excerpt(row.at(kind)));
    }
    const bool is_answer = parse_cell(row.at(kind)) || std::ranges::count(answers, word) > 0;
    (*same != (is_negated && is_answer) ? pairs.same : pairs.different)
        .emplace_back(points.find(std::string(row.at(source)), row.line),
                      points.find(std::string(row.at(target)), row.line));
  }
  return pairs;
}

Layout pair_layout(const Path& path, const PointIds& points) {
  Layout layout = find_point_layout(read_lines_but_comments(path), points, 2);
  if (layout.rows.empty()) {
    reject("holds no pair of points; they go by ",
           !points.named() ? "ids from 0" : "the input's row names");
  }
  return layout;
}

void add_notes(const Path& path, const Layout& layout, std::vector<std::string>& notes) {
  for (const std::string& note : layout.notes) {
    notes.push_back(concat(path.string(), ": ", note));
  }
}

}  // namespace

KnownPairs read_known_pairs(const Path& path, const PointIds& points,
                            std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    Layout layout = pair_layout(path, points);
    // The header that pandas gives unnamed columns.
    if (layout.rows.size() > 1 && layout.rows.front().cells == Texts{"0", "1", "2"}) {
      layout.rows.erase(layout.rows.begin());
    }
    KnownPairs pairs = known_pairs_of(layout, points);
    add_notes(path, layout, notes);
    return pairs;
  });
}

std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes) {
  return naming_file(path, [&] {
    Layout layout = pair_layout(path, points);
    if (const Row& first = layout.rows.front();
        layout.notes.empty() && with_values && first.cells == Texts{"0", "1", "2"}) {
      layout.notes.push_back(concat(
          "line ", first.line,
          " is read as a pair; if it is the header that pandas gives unnamed columns, remove it"));
    }
    std::vector<Entry> entries = entries_of(layout, points, with_values);
    add_notes(path, layout, notes);
    return entries;
  });
}

}  // namespace gramsmith::detail

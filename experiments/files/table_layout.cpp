#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table_layout.hpp>

namespace gramsmith::detail {
namespace {

std::size_t count_numbers(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(
      row.cells, [](const std::string& cell) { return parse_cell(cell).has_value(); }));
}

/// The most frequent width among rows with numbers, and the larger of equals.
std::size_t usual_width(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const Row& row : rows) {
    if (count_numbers(row) > 0) {
      counts[row.used_width()] += row.starts_like_comment() ? 1 : rows.size();
    }
  }
  if (counts.empty()) {
    reject(
        "holds no numbers in cells separated by commas, semicolons, tabs, bars or spaces; for a "
        "list of edges, use --kind edges");
  }
  const std::size_t usual =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  // The last columns may be mostly empty, as one of a few known labels is.
  std::size_t room = std::numeric_limits<std::size_t>::max();
  for (const Row& row : rows) {
    room = row.used_width() == usual && count_numbers(row) > 0 ? std::min(room, row.cells.size())
                                                               : room;
  }
  return counts.lower_bound(room)->first;
}

/// A number, or a mark for a missing one.
bool is_value(const std::string& cell) { return parse_cell(cell) || cell == "NA" || cell == "?"; }

bool is_whole(const std::string& cell) { return parse_count(cell).has_value(); }

/// Whether the first row names its columns by counting, as pandas does from 0 and people do in
/// years. A short count could well be data, unless nothing below it is a whole number.
bool counts_its_columns(const TableLayout& table) {
  const Row& first = table.rows.front();
  std::vector<std::uint64_t> counts;
  bool only_fractions_below = true;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (!parse_cell(first.cells[column])) {
      continue;
    }
    const auto count = parse_count(first.cells[column]);
    if (!count || (!counts.empty() && *count != counts.back() + 1)) {
      return false;
    }
    counts.push_back(*count);
    only_fractions_below =
        only_fractions_below &&
        std::none_of(table.rows.begin() + 1, table.rows.end(),
                     [&](const Row& row) { return is_whole(row.cells[column]); });
  }
  if (counts.size() < 2) {
    return false;
  }
  const bool has_corner = !parse_cell(first.cells.front());
  if (counts.front() != 0) {
    return has_corner && counts.size() >= 3 && only_fractions_below;
  }
  // The distances of points on a line also begin 0, 1, 2.
  const bool mirrored = table.first_column_repeats(first.cells);
  return first.cells.front().empty() ||
         ((has_corner || !mirrored) && (counts.size() >= 3 || only_fractions_below));
}

/// Whether a square matrix has the same names above and beside it, which may be whole numbers. A
/// symmetric matrix with a bad first cell mirrors its first row too, but with repeats or fractions.
bool is_framed_by_names(const TableLayout& table) {
  const std::vector<std::string>& top = table.rows.front().cells;

  const auto is_name = [](const std::string& cell) { return is_whole(cell) || !is_value(cell); };
  return !is_value(top.front()) && table.first_column_repeats(top) &&
         std::ranges::all_of(top, is_name) && std::set(top.begin(), top.end()).size() == top.size();
}

bool starts_with_header(const TableLayout& table, const LabelColumn& label_column) {
  const Row& first = table.rows.front();
  if (table.rows.size() == 1) {
    return false;
  }
  std::size_t names = 0;
  std::size_t values = 0;
  for (std::size_t column = 0; column < table.width(); ++column) {
    const std::string& cell = first.cells[column];
    if (label_column && cell == *label_column && !parse_cell(cell)) {
      return true;
    }
    if (table.has_numbers(column)) {
      ++(is_value(cell) ? values : names);
    }
  }
  // One name among numbers is more likely a bad cell, which must be reported.
  return names > values || lower_case(first.cells.front()) == "id" || is_framed_by_names(table) ||
         counts_its_columns(table);
}

/// Whether the first row is text above the table: the next one is no data either, or it is too
/// narrow or wide to be a header.
bool starts_with_title(std::span<const Row> rows, std::size_t width) {
  const Row& first = rows.front();
  const std::size_t used = first.used_width();
  if (rows.size() == 1 || parse_cell(first.cells.front()) || 2 * count_numbers(first) > used) {
    return false;
  }
  const bool fits = used == width || (used + 1 == width && (used > 1 || first.cells.size() == 1));
  const Row& second = rows[1];
  // Below a full row of text, a second one may be units or a point with no values: no header.
  return !fits ||
         ((used < width || width == 1) && count_numbers(first) == 0 &&
          std::ranges::none_of(second.cells, is_value) && second.used_width() + 1 >= width);
}

/// R leaves out the header of its row names. Its other names may be numbers.
bool lacks_corner(std::span<const Row> rows, std::size_t width) {
  const Row& first = rows.front();
  if (first.used_width() + 1 != width || rows.size() == 1) {
    return false;
  }
  const std::size_t shared = std::min(width, rows.size()) - 1;
  const bool names_rows_too =
      shared > 2 &&
      std::ranges::equal(std::span(first.cells).first(shared), rows.subspan(1, shared), {}, {},
                         [](const Row& row) { return row.cells.front(); }) &&
      std::set(first.cells.begin(), first.cells.end()).size() + 1 >= width;
  return count_numbers(first) == 0 || names_rows_too;
}

}  // namespace

bool TableLayout::has_numbers(std::size_t column) const {
  return std::any_of(
      rows.begin() + (rows.size() > 1 ? 1 : 0), rows.end(),
      [column](const Row& row) { return parse_cell(row.cells[column]).has_value(); });
}

bool TableLayout::first_column_repeats(std::span<const std::string> cells) const {
  return rows.size() <= cells.size() &&
         std::ranges::equal(rows, cells.first(rows.size()), {},
                            [](const Row& row) { return row.cells.front(); });
}

bool is_comment(const Row& row, std::size_t width) {
  const std::string& first = row.cells.front();
  return row.starts_like_comment() &&
         (row.used_width() != width || first.starts_with("# ") || first.starts_with("% ") ||
          (first.size() == 1 && count_numbers(row) > 0));
}

void require_width(const Row& row, std::size_t width) {
  if (row.cells.size() < width || row.used_width() > width) {
    reject("line ", row.line, " has ", row.used_width(), " cells, but most rows have ", width);
  }
}

TableLayout find_layout(std::vector<Row> rows, const LabelColumn& label_column) {
  const std::size_t width = usual_width(rows);
  std::erase_if(rows, [width](const Row& row) { return is_comment(row, width); });
  if (rows.empty()) {
    reject("holds only comments");
  }
  TableLayout table;
  std::span<const Row> rest = rows;
  while (starts_with_title(rest, width)) {
    rest = rest.subspan(1);
  }
  if (const auto titles = static_cast<std::ptrdiff_t>(rows.size() - rest.size()); titles > 0) {
    const std::size_t last = rows[titles - 1].line;
    table.notes.push_back(titles == 1 ? concat("line ", last, " was skipped as a title")
                                      : concat("lines ", rows.front().line, " to ", last,
                                               " were skipped as a title"));
    rows.erase(rows.begin(), rows.begin() + titles);
  }
  const bool from_r = lacks_corner(rows, width);
  if (from_r) {
    rows.front().cells.insert(rows.front().cells.begin(), "");
  }
  for (Row& row : rows) {
    require_width(row, width);
    row.cells.resize(width);
  }
  table.rows = std::move(rows);
  if (from_r || starts_with_header(table, label_column)) {
    if (count_numbers(table.rows.front()) > 0) {
      table.notes.push_back(concat("line ", table.rows.front().line, " was taken as the header"));
    }
    table.header = std::move(table.rows.front().cells);
    table.rows.erase(table.rows.begin());
  }
  return table;
}

}  // namespace gramsmith::detail

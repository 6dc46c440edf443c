#include <algorithm>
#include <map>

#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table_layout.hpp>

namespace gramsmith::detail {
namespace {

std::size_t count_numbers(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(
      row.cells, [](const std::string& cell) { return parse_cell(cell).has_value(); }));
}

/// Without trailing empty cells.
std::size_t used_width(const Row& row) {
  std::size_t width = row.cells.size();
  while (width > 0 && row.cells[width - 1].empty()) {
    --width;
  }
  return width;
}

bool starts_like_comment(const Row& row) {
  return row.cells.front().starts_with('#') || row.cells.front().starts_with('%');
}

/// A full row whose first cell is "#7" or "#N/A" is data, and one that starts "#,x,y" a header.
bool is_comment(const Row& row, std::size_t width) {
  const std::string& first = row.cells.front();
  return starts_like_comment(row) &&
         (used_width(row) != width || first.starts_with("# ") || first.starts_with("% ") ||
          (first.size() == 1 && count_numbers(row) > 0));
}

/// The most frequent width among rows with numbers, and the larger of equals.
std::size_t usual_width(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const Row& row : rows) {
    if (count_numbers(row) > 0) {
      counts[used_width(row)] += starts_like_comment(row) ? 1 : rows.size();
    }
  }
  if (counts.empty()) {
    reject("holds no numbers in cells separated by commas, semicolons, tabs, bars or spaces");
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

/// Whether the numbers in a row are 0, 1, 2, …: pandas' names for columns that have none.
bool counts_from_zero(const Row& row) {
  std::size_t next = 0;
  for (const std::string& cell : row.cells) {
    if (parse_cell(cell) && cell != std::to_string(next++)) {
      return false;
    }
  }
  return next >= 3;
}

bool starts_with_header(const TableLayout& table, const LabelColumn& label_column) {
  const Row& first = table.rows.front();
  if (table.rows.size() == 1) {
    return false;
  }
  std::size_t names = 0;
  std::size_t numbers = 0;
  for (std::size_t column = 0; column < table.width(); ++column) {
    if (label_column && first.cells[column] == *label_column && !parse_cell(*label_column)) {
      return true;
    }
    if (table.has_numbers(column)) {
      ++(parse_cell(first.cells[column]) ? numbers : names);
    }
  }
  // One name among numbers is more likely a bad cell, which must be reported.
  const bool one_more_row = table.rows.size() == table.width();
  return names > numbers || (first.cells.front().empty() && one_more_row) ||
         (counts_from_zero(first) && (!one_more_row || first.cells.front().empty()));
}

/// Whether the first row is text above the table: the next one is no data either, or it is too
/// narrow or wide to be a header.
bool starts_with_title(const std::vector<Row>& rows, std::size_t width) {
  const Row& first = rows.front();
  const std::size_t used = used_width(first);
  if (rows.size() == 1 || parse_cell(first.cells.front()) || 2 * count_numbers(first) > used) {
    return false;
  }
  const bool fits = used == width || (used + 1 == width && (used > 1 || first.cells.size() == 1));
  const Row& second = rows[1];
  return !fits || (count_numbers(first) == 0 && count_numbers(second) == 0 &&
                   used_width(second) + 1 >= width);
}

}  // namespace

bool TableLayout::has_numbers(std::size_t column) const {
  return std::any_of(
      rows.begin() + (rows.size() > 1 ? 1 : 0), rows.end(),
      [column](const Row& row) { return parse_cell(row.cells[column]).has_value(); });
}

TableLayout find_layout(std::vector<Row> rows, const LabelColumn& label_column) {
  const std::size_t width = usual_width(rows);
  std::erase_if(rows, [width](const Row& row) { return is_comment(row, width); });
  if (rows.empty()) {
    reject("holds only comments");
  }
  TableLayout table;
  while (starts_with_title(rows, width)) {
    table.notes.push_back(concat("line ", rows.front().line, " was skipped as a title"));
    rows.erase(rows.begin());
  }
  Row& first = rows.front();
  // R leaves out the header of its row names.
  if (used_width(first) + 1 == width && rows.size() > 1 && count_numbers(first) == 0) {
    first.cells.insert(first.cells.begin(), "");
  }
  for (Row& row : rows) {
    if (row.cells.size() < width || used_width(row) > width) {
      reject("line ", row.line, " has ", used_width(row), " cells, but most rows have ", width);
    }
    row.cells.resize(width);
  }
  table.rows = std::move(rows);
  if (starts_with_header(table, label_column)) {
    if (count_numbers(table.rows.front()) > 0) {
      table.notes.push_back(concat("line ", table.rows.front().line, " was taken as the header"));
    }
    table.header = std::move(table.rows.front().cells);
    table.rows.erase(table.rows.begin());
  }
  return table;
}

}  // namespace gramsmith::detail

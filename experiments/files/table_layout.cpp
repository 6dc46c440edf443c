#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table_header.hpp>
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

bool is_comment(const Row& row, std::size_t width, Texts& notes) {
  const std::string& first = row.cells.front();
  if (!row.starts_like_comment() || row.used_width() != width) {
    return row.starts_like_comment();
  }
  const std::size_t numbers = count_numbers(row);
  const bool spaced = first.starts_with("# ") || first.starts_with("% ");
  if (constexpr std::size_t enough = 5; spaced && numbers > 0 && notes.size() < enough) {
    notes.push_back(concat("line ", row.line,
                           " was skipped as a comment; if it is a point, put its name in quotes"));
  }
  return spaced || (first.size() == 1 && numbers > 0);
}

void require_width(const Row& row, std::size_t width) {
  if (row.cells.size() < width || row.used_width() > width) {
    reject("line ", row.line, " has ", row.used_width(), " cells, but most rows have ", width);
  }
}

TableLayout find_layout(std::vector<Row> rows, char separator, const LabelColumn& label_column) {
  const std::size_t width = usual_width(rows);
  TableLayout table;
  std::erase_if(rows, [&](const Row& row) { return is_comment(row, width, table.notes); });
  if (rows.empty()) {
    reject("holds only comments");
  }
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
  if (from_r && separator == ',' && width == 2 &&
      std::all_of(rows.begin() + 1, rows.end(), [](const Row& row) {
        return !row.quoted && parse_number(row.cells.front()) && parse_count(row.cells.back());
      })) {
    reject(
        "could be one column with decimal commas, or two with one name; save it with decimal "
        "points, or name both");
  }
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
  } else if (might_be_header(table)) {
    table.notes.push_back(
        concat("line ", table.rows.front().line,
               " is read as a point; if it is a header, give its columns names with letters"));
  }
  return table;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {
namespace {

std::size_t count_numbers(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(
      row.cells, [](const std::string& cell) { return parse_value(cell).has_value(); }));
}

bool has_number(const Row& row) {
  return std::ranges::any_of(row.cells,
                             [](const std::string& cell) { return parse_value(cell).has_value(); });
}

/// The most frequent width among rows with numbers, and the larger of equals.
std::size_t usual_width(const std::vector<Row>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const Row& row : rows) {
    if (has_number(row)) {
      counts[row.used_width()] += row.starts_like_comment() ? 1 : rows.size();
    }
  }
  if (counts.empty()) {
    reject(
        "holds no numbers in cells separated by commas, semicolons, tabs, bars or spaces; for a "
        "list of edges, use ",
        OptionName{"kind", "edges"});
  }
  const std::size_t usual =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  // The last columns may be mostly empty, as one of a few known labels is.
  std::size_t room = std::numeric_limits<std::size_t>::max();
  for (const Row& row : rows) {
    room = row.used_width() == usual && has_number(row) ? std::min(room, row.cells.size()) : room;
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

bool begins_with_word(const Row& row) {
  return !row.starts_like_comment() && !parse_value(row.cells.front()) &&
         !is_missing(row.cells.front());
}

/// word2vec begins with the numbers of words and of dimensions. Its words may be numbers.
bool counts_vectors(std::span<const Row> rows, std::size_t width) {
  const Row& first = rows.front();
  return rows.size() > 1 && first.used_width() == 2 && parse_count(first.cells[0]) &&
         parse_count(first.cells[1]) == width - 1 && (width > 2 || begins_with_word(rows[1]));
}

/// Removes the comments, and returns the header if the last one above the table is one.
std::optional<Texts> take_comments(Layout& table) {
  std::vector<Row>& rows = table.rows;
  const bool named = 2 * std::ranges::count_if(rows, begins_with_word) >
                     std::ssize(rows) - std::ranges::count_if(rows, &Row::starts_like_comment) + 1;
  const auto body = std::ranges::find_if_not(rows, &Row::starts_like_comment);
  const std::size_t first_line = body == rows.end() ? 0 : body->line;
  const std::optional<Texts> header = header_in_comment(rows, first_line, table.width);
  if (header) {
    rows.erase(std::prev(body));
  }
  std::erase_if(rows, [&](const Row& row) {
    // Above the table, "# 120 4" is more likely its size than a point.
    const bool sizes =
        row.line < first_line && std::all_of(row.cells.begin() + 1, row.cells.end(), parse_count);
    return is_comment(row, table.width, named && !sizes, table.notes);
  });
  if (rows.empty()) {
    reject("holds only comments");
  }
  return rows.front().line == first_line ? header : std::nullopt;
}

/// Returns whether there was one.
bool take_title(Layout& table) {
  std::vector<Row>& rows = table.rows;
  std::span<const Row> rest = rows;
  while (starts_with_title(rest, table.width)) {
    rest = rest.subspan(1);
  }
  const auto titles = static_cast<std::ptrdiff_t>(rows.size() - rest.size());
  if (titles > 0) {
    const std::size_t last = rows[titles - 1].line;
    table.notes.push_back(titles == 1 ? concat("line ", last, " was skipped as a title")
                                      : concat("lines ", rows.front().line, " to ", last,
                                               " were skipped as a title"));
    rows.erase(rows.begin(), rows.begin() + titles);
  }
  return titles > 0;
}

/// Gives R's header the cell that it lacks, and returns whether it did.
bool add_corner(Layout& table) {
  std::vector<Row>& rows = table.rows;
  if (!lacks_corner(rows, table.width)) {
    return false;
  }
  if (table.separator == ',' && table.width == 2 &&
      std::all_of(rows.begin() + 1, rows.end(), [](const Row& row) {
        return !row.quoted && parse_number(row.cells.front()) && parse_count(row.cells.back());
      })) {
    reject("could be one column with decimal commas, or two with one name; use ",
           OptionName{"decimal-mark", "comma"}, ", or name both");
  }
  rows.front().cells.insert(rows.front().cells.begin(), "");
  return true;
}

void give_width(Layout& table) {
  for (Row& row : table.rows) {
    require_width(row, table.width);
    row.cells.resize(table.width);
  }
}

}  // namespace

bool is_comment(const Row& row, std::size_t width, bool named, Texts& notes) {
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
  return spaced || (first.size() == 1 && numbers > 0 && (!named || 2 * numbers < width));
}

void require_width(const Row& row, std::size_t width) {
  if (row.cells.size() < width || row.used_width() > width) {
    reject("line ", row.line, " has ", row.used_width(), " cells, but most rows have ", width);
  }
}

Layout find_table_layout(std::vector<Row> rows, char separator, const LabelColumn& label_column) {
  Layout table{separator, usual_width(rows)};
  if (separator == ' ' && counts_vectors(rows, table.width)) {
    table.notes.emplace_back("word2vec format: the first line counts the words and dimensions");
    table.header.resize(table.width);
    table.header.front() = "id";
    table.rows.assign(rows.begin() + 1, rows.end());
    give_width(table);
    return table;
  }
  table.rows = std::move(rows);
  const std::optional<Texts> commented = take_comments(table);
  const bool titled = take_title(table);
  const bool from_r = add_corner(table);
  give_width(table);
  const bool begins_with_point = commented && count_numbers(table.rows.front()) == table.width;
  if (from_r || (!begins_with_point && starts_with_header(table, label_column))) {
    if (has_number(table.rows.front())) {
      table.notes.push_back(concat("line ", table.rows.front().line, " was taken as the header"));
    }
    table.header = std::move(table.rows.front().cells);
    table.rows.erase(table.rows.begin());
  } else if (commented && !titled) {
    table.notes.emplace_back("the comment above the table was taken as the header");
    table.header = *commented;
  } else if (might_be_header(table)) {
    table.notes.push_back(
        concat("line ", table.rows.front().line,
               " is read as a point; if it is a header, give its columns names with letters"));
  }
  return table;
}

}  // namespace gramsmith::detail

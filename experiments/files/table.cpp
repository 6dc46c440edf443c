#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/table.hpp>
#include <gramsmith/experiments/files/table_layout.hpp>

namespace gramsmith::detail {
namespace {

std::string column_name(const TableLayout& table, std::size_t column) {
  const bool named = !table.header.empty() && !table.header[column].empty();
  return concat("column ", column + 1, named ? " (" + table.header[column] + ")" : "");
}

std::string place(const TableLayout& table, const Row& row, std::size_t column) {
  return concat("line ", row.line, ", ", column_name(table, column));
}

std::vector<std::string> cells_of(const TableLayout& table, std::size_t column) {
  std::vector<std::string> cells;
  cells.reserve(table.rows.size());
  for (const Row& row : table.rows) {
    cells.push_back(row.cells[column]);
  }
  return cells;
}

std::size_t find_label_column(const TableLayout& table, const std::string& name) {
  auto found = std::ranges::find(table.header, name);
  if (found == table.header.end() && name == "last") {
    return table.width() - 1;
  }
  if (found == table.header.end()) {
    found = std::ranges::find(table.header, lower_case(name), lower_case);
  }
  if (table.header.empty()) {
    reject("has no header, so --label-column can only be 'last'");
  }
  if (found == table.header.end()) {
    std::vector<std::string> names = table.header;
    if (names.size() > 12) {
      names.erase(names.begin() + 6, names.end() - 6);
      names.insert(names.begin() + 6, "...");
    }
    reject("has no column '", name, "'; its columns are ", boost::algorithm::join(names, ", "));
  }
  if (std::ranges::count(table.header, *found) > 1) {
    reject("has several columns named '", name, "'");
  }
  return static_cast<std::size_t>(found - table.header.begin());
}

/// Whether the column tells rows apart rather than describing them.
bool holds_row_names(const TableLayout& table, std::size_t column, bool numeric) {
  const std::string name = table.header.empty() ? "?" : lower_case(table.header[column]);
  if (name == "id" || (name == "name" && !numeric)) {
    return true;
  }
  if (column != 0) {
    return false;
  }
  const std::vector<std::string> cells = cells_of(table, column);
  return name.empty() || name == "#" || name == "index" || name == "unnamed: 0" ||
         (!table.header.empty() && std::ranges::equal(cells, std::span(table.header).subspan(1))) ||
         (!numeric && 2 * std::set(cells.begin(), cells.end()).size() > cells.size());
}

bool is_named_like_labels(const TableLayout& table, std::size_t column) {
  const std::string name = table.header.empty() ? "" : lower_case(table.header[column]);
  return name == "class" || name == "label" || name == "target";
}

/// Whether the cell could as well be a whole number with a thousands separator.
bool could_be_thousands(const std::string& cell, char mark) {
  const std::size_t first = cell.find_first_not_of("+-");
  const std::size_t at = cell.find(mark);
  return at != std::string::npos && at + 4 == cell.size() && at > first && at - first <= 3 &&
         cell[first] != '0' && cell.find_first_of("eE") == std::string::npos;
}

/// Commas inside numbers are decimal marks, if the file shows that they can be nothing else.
void check_decimal_marks(const TableLayout& table, const std::vector<std::size_t>& columns,
                         char separator) {
  std::string first_comma;
  bool has_point = false;
  bool surely_decimal = separator == ';';
  for (const Row& row : table.rows) {
    for (const std::size_t column : columns) {
      const std::string& cell = row.cells[column];
      has_point = has_point || cell.find('.') != std::string::npos;
      if (cell.find(',') == std::string::npos) {
        continue;
      }
      surely_decimal = surely_decimal || !could_be_thousands(cell, ',');
      if (first_comma.empty()) {
        first_comma = concat(place(table, row, column), ": '", cell, "'");
      }
    }
  }
  if (!first_comma.empty() && (has_point || !surely_decimal)) {
    reject(first_comma, " could have a decimal comma or a thousands separator; save the file with ",
           "one decimal mark and no thousands separators");
  }
}

arma::mat read_numbers(const TableLayout& table, const std::vector<std::size_t>& columns) {
  if (columns.empty()) {
    reject("has no column of numbers");
  }
  arma::mat values(table.rows.size(), columns.size());
  for (arma::uword i = 0; i < values.n_rows; ++i) {
    for (arma::uword j = 0; j < values.n_cols; ++j) {
      const std::string& cell = table.rows[i].cells[columns[j]];
      const std::optional<double> number = parse_cell(cell);
      if (!number || !std::isfinite(*number)) {
        reject(place(table, table.rows[i], columns[j]), ": ",
               cell.empty() ? "the cell is empty"
                            : concat("'", cell.substr(0, 40), "' is not a finite number"));
      }
      values(i, j) = *number;
    }
  }
  return values;
}

/// Text such as "12%", "$3.50" or "1 234" is a number in a form that we do not read. It must be
/// reported, where a column of words is merely left out.
bool is_numeric(const TableLayout& table, std::size_t column) {
  return std::ranges::any_of(table.rows, [column](const Row& row) {
    const std::string& cell = row.cells[column];
    return parse_cell(cell) || (column > 0 && !has_letter(cell) &&
                                cell.find_first_of("0123456789") != std::string::npos);
  });
}

}  // namespace

Dataset parse_table(std::string_view text, const LabelColumn& label_column) {
  const std::vector<std::string_view> lines = lines_of(text);
  const char separator = detect_separator(lines);
  const TableLayout table = find_layout(split_rows(lines, separator), label_column);
  const std::size_t labels = label_column ? find_label_column(table, *label_column) : table.width();

  Dataset data{.notes = table.notes};
  std::vector<std::size_t> features;
  for (std::size_t column = 0; column < table.width(); ++column) {
    const bool numeric = is_numeric(table, column);
    if (column == labels) {
      data.true_labels = cells_of(table, column);
      std::ranges::replace(data.true_labels, std::string(), std::string("?"));
    } else if (data.row_names.empty() && holds_row_names(table, column, numeric)) {
      data.row_names = cells_of(table, column);
      data.notes.push_back(column_name(table, column) + " names the rows");
    } else if (numeric) {
      features.push_back(column);
      if (!label_column && is_named_like_labels(table, column)) {
        data.notes.push_back(column_name(table, column) +
                             " is read as data; if it holds true classes, see --label-column");
      }
    } else {
      data.notes.push_back(column_name(table, column) + " holds no numbers and was left out");
    }
  }
  if (!data.row_names.empty() && lower_case(data.row_names.back()) == "total") {
    data.notes.push_back(
        concat("line ", table.rows.back().line, " is read as a point; if it is a sum, remove it"));
  }
  data.values = read_numbers(table, features);
  check_decimal_marks(table, features, separator);
  return data;
}

}  // namespace gramsmith::detail

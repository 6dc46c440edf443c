#include <algorithm>
#include <set>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

bool is_whole(const std::string& cell) { return parse_count(cell).has_value(); }

/// In any row below the first.
bool has_numbers(const Layout& table, std::size_t column) {
  return std::any_of(table.rows.begin() + 1, table.rows.end(), [column](const Row& row) {
    return parse_value(row.cells[column]).has_value();
  });
}

/// Whether the rows below the first begin with 0, 1, 2, …, as pandas numbers them.
bool has_index_below(const Layout& table) {
  return table.rows.size() > 2 && numbered_from(0, std::span(table.rows).subspan(1));
}

/// Whether the first row names its columns by counting, as pandas does from 0 and people do in
/// years. A short count could well be data, unless nothing below it is a whole number.
bool counts_its_columns(const Layout& table) {
  const Row& first = table.rows.front();
  std::vector<std::uint64_t> counts;
  bool only_fractions_below = true;
  for (std::size_t column = 0; column < table.width; ++column) {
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
bool is_framed_by_names(const Layout& table) {
  const std::vector<std::string>& top = table.rows.front().cells;

  const auto is_name = [](const std::string& cell) { return is_whole(cell) || !is_value(cell); };
  return !is_value(top.front()) && table.first_column_repeats(top) &&
         std::ranges::all_of(top, is_name) && std::set(top.begin(), top.end()).size() == top.size();
}

/// The first row's numbers, if there are several and they rise, as years or wavelengths do.
std::vector<std::pair<std::size_t, double>> rising_numbers(const Row& row) {
  std::vector<std::pair<std::size_t, double>> numbers;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (const auto number = parse_cell(row.cells[column])) {
      if (!numbers.empty() && *number <= numbers.back().second) {
        return {};
      }
      numbers.emplace_back(column, *number);
    }
  }
  numbers.resize(numbers.size() > 1 ? numbers.size() : 0);
  return numbers;
}

}  // namespace

bool is_value(const std::string& cell) {
  return parse_value(cell) || (!cell.empty() && is_missing(cell));
}

bool might_be_header(const Layout& table) {
  const auto numbers = rising_numbers(table.rows.front());
  return table.rows.size() > 2 && !numbers.empty() &&
         std::ranges::all_of(numbers, [&](const auto& entry) {
           double least = arma::datum::inf;
           double most = -arma::datum::inf;
           for (const Row& row : std::span(table.rows).subspan(1)) {
             const double value = parse_cell(row.cells[entry.first]).value_or(entry.second);
             least = std::min(least, value);
             most = std::max(most, value);
           }
           return std::max(least - entry.second, entry.second - most) > most - least;
         });
}

bool starts_with_header(const Layout& table, const LabelColumn& label_column) {
  const Row& first = table.rows.front();
  if (table.rows.size() == 1) {
    return false;
  }
  std::size_t names = 0;
  std::size_t values = 0;
  for (std::size_t column = 0; column < table.width; ++column) {
    const std::string& cell = first.cells[column];
    if (label_column && cell == *label_column && !parse_cell(cell)) {
      return true;
    }
    // An empty first cell is a corner, and any other a missing value.
    if (has_numbers(table, column) && (column == 0 || !cell.empty())) {
      ++(is_value(cell) ? values : names);
    }
  }
  // One name among numbers is more likely a bad cell, which must be reported.
  return names > values || lower_case(first.cells.front()) == "id" || is_framed_by_names(table) ||
         counts_its_columns(table) ||
         (first.cells.front().empty() && (!has_numbers(table, 0) || has_index_below(table)) &&
          !rising_numbers(first).empty());
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <vector>

#include <gramsmith/experiments/files/delimited/column_facts.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

/// From 1989 to 2039.
bool are_unix_times(double least, double most) {
  return std::ranges::any_of(std::initializer_list<double>{1.0, 1e3, 1e6, 1e9}, [&](double unit) {
    return least >= 6e8 * unit && most <= 2.2e9 * unit;
  });
}

bool is_packed_date(double number) {
  if (number < 19e6 || number > 21e6 || number != std::floor(number)) {
    return false;
  }
  const auto digits = static_cast<unsigned>(number);
  return std::chrono::year_month_day(std::chrono::year(static_cast<int>(digits / 10'000)),
                                     std::chrono::month(digits / 100 % 100),
                                     std::chrono::day(digits % 100))
      .ok();
}

/// Such as "$10" or "12%", which is a measurement even in a first column.
bool is_amount(std::string_view cell) {
  const auto is_at_an_end = [&](std::string_view sign) {
    return cell.starts_with(sign) || cell.ends_with(sign);
  };
  return std::ranges::any_of(std::initializer_list<std::string_view>{"%", "$", "€", "£"},
                             is_at_an_end) &&
         is_meant_as_number(cell);
}

std::size_t count_different(std::span<const Row> rows, std::size_t column) {
  std::vector<std::size_t> hashes(rows.size());
  std::ranges::transform(rows, hashes.begin(), [&](const Row& row) {
    return std::hash<std::string_view>()(row.at(column));
  });
  std::ranges::sort(hashes);
  return hashes.size() - std::ranges::unique(hashes).size();
}

void add_patterns(const std::vector<double>& numbers, ColumnFacts& facts) {
  const auto [least, most] = std::ranges::minmax(numbers);
  const bool complete = numbers.size() == facts.rows;
  facts.rising =
      complete && std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  facts.consecutive = complete && facts.fractions == 0 && facts.different == facts.rows &&
                      most - least + 1 == static_cast<double>(facts.rows);
  facts.unix_times = are_unix_times(least, most);
  facts.day_counts = least >= 32'509 && most <= 51'135;  // The same years.
  facts.packed_dates = least < most && std::ranges::all_of(numbers, is_packed_date);
}

}  // namespace

ColumnFacts facts_of(std::span<const Row> rows, std::size_t column) {
  ColumnFacts facts{rows.size()};
  std::vector<double> numbers;
  std::size_t truths = 0;
  for (const Row& row : rows) {
    const std::string_view cell = row.at(column);
    const std::optional<double> value = parse_value(cell);
    if (value && parse_truth(cell)) {
      ++truths;
    } else if (value) {
      ++facts.numbers;
      if (std::isfinite(*value)) {
        numbers.push_back(*value);
        facts.fractions += *value != std::floor(*value) ? 1 : 0;
      }
    } else if (is_amount(cell)) {
      ++facts.numbers;
      ++facts.fractions;
    } else if (is_date(cell)) {
      ++facts.dates;
    } else if (!is_missing(cell)) {
      ++(is_meant_as_number(cell) ? facts.unreadable_numbers : facts.words);
    }
  }
  (facts.words > 0 ? facts.words : facts.numbers) += truths;
  facts.different = facts.fractions == 0 || facts.is_text() ? count_different(rows, column) : 0;
  if (!numbers.empty()) {
    add_patterns(numbers, facts);
  }
  return facts;
}

}  // namespace gramsmith::detail

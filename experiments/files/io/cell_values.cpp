#include <algorithm>
#include <array>
#include <string>

#include <boost/algorithm/string/predicate.hpp>

#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_grouped_by(std::string_view whole, char mark) {
  whole.remove_prefix(whole.starts_with('-') || whole.starts_with('+') ? 1 : 0);
  if (whole.size() % 4 == 0 || whole.front() == '0') {
    return false;
  }
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const bool between_groups = (whole.size() - at) % 4 == 0;
    if (between_groups ? whole[at] != mark : whole[at] < '0' || whole[at] > '9') {
      return false;
    }
  }
  return true;
}

/// "2.2.4" for "31.12.2024": the length of each run of digits, and what stands between them.
std::string digit_runs(std::string_view cell) {
  std::string runs;
  while (!cell.empty()) {
    const std::size_t length = std::min(cell.find_first_not_of(decimal_digits), cell.size());
    runs += length == 0 ? cell.front() : decimal_digits[std::min<std::size_t>(length, 9)];
    cell.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return runs;
}

}  // namespace

std::optional<double> parse_marked(std::string_view cell, char decimal_mark) {
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  const std::size_t last_group = cell.rfind(group_mark);
  const std::string_view whole = cell.substr(0, cell.find(decimal_mark));
  if (last_group != std::string_view::npos &&
      (last_group >= whole.size() || !is_grouped_by(whole, group_mark))) {
    return std::nullopt;
  }
  std::string plain(cell);
  std::erase(plain, group_mark);
  return parse_cell(plain);
}

std::optional<double> parse_truth(std::string_view cell) {
  if (cell.size() == 4 && boost::algorithm::iequals(cell, "true")) {
    return 1.0;
  }
  return cell.size() == 5 && boost::algorithm::iequals(cell, "false") ? std::optional(0.0)
                                                                      : std::nullopt;
}

std::optional<double> parse_value(std::string_view cell) {
  if (const auto number = parse_cell(cell)) {
    return number;
  }
  if (cell.find_first_of(".,") == std::string_view::npos) {
    return parse_truth(cell);
  }
  const auto pointed = parse_marked(cell, '.');
  return pointed ? pointed : parse_marked(cell, ',');
}

bool is_missing(std::string_view cell) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "-nan", "NaN", "NAN"});
  return std::ranges::count(marks, cell) > 0;
}

bool is_date(std::string_view cell) {
  std::string runs = digit_runs(cell.substr(0, 40));
  std::ranges::replace(runs, '1', '2');
  const std::string day = runs.substr(0, runs.find_first_of(" T,"));
  constexpr auto days =
      std::to_array<std::string_view>({"4-2-2", "4/2/2", "4.2.2", "2-2-4", "2/2/4", "2.2.4",
                                       "2-2-2", "2/2/2", "2.2.2", "4-2", "4/2", "2/4"});
  const bool has_time = runs.find("2:2") != std::string::npos;
  return runs.starts_with("2:2") ||
         (std::ranges::count(days, day) > 0 && (has_time || day == runs));
}

bool is_meant_as_number(std::string_view cell) {
  return parse_cell(cell) ||
         (!has_letter(cell) && cell.find_first_of(decimal_digits) != std::string_view::npos &&
          !is_date(cell));
}

}  // namespace gramsmith::detail

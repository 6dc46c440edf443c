#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/experiments/files/decimal_marks.hpp>

namespace gramsmith::detail {
namespace {

/// Whether the cell could as well be a whole number with a thousands separator.
bool could_be_thousands(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-");
  const std::size_t at = cell.find(',');
  return at + 4 == cell.size() && at > first && at - first <= 3 && cell[first] != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

double DecimalMarks::read_with_comma(std::string_view cell,
                                     const std::function<std::string()>& place) {
  const std::optional<double> number = parse_cell(cell);
  if (!number || !std::isfinite(*number)) {
    reject(place(), ": ",
           cell.empty() ? "the cell is empty" : excerpt(cell) + " is not a finite number");
  }
  surely_decimal_ = surely_decimal_ || !could_be_thousands(cell);
  if (first_comma_.empty()) {
    first_comma_ = concat(place(), ": ", excerpt(cell));
  }
  return *number;
}

void DecimalMarks::check() const {
  if (!first_comma_.empty() && (has_point_ || !surely_decimal_)) {
    reject(first_comma_,
           " could have a decimal comma or a thousands separator; save the file with ",
           "one decimal mark and no thousands separators");
  }
}

}  // namespace gramsmith::detail

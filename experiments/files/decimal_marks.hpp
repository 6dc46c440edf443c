#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {

/// Commas inside numbers are decimal marks, if the whole file shows that they can be nothing else.
class DecimalMarks {
 public:
  explicit DecimalMarks(char separator) : surely_decimal_(separator == ';') {}

  /// The cell's value, which must be finite. `place()` names the cell in a message.
  template <class Place>
  double read(std::string_view cell, const Place& place) {
    has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
    const std::optional<double> plain = parse_number(cell);
    return plain && std::isfinite(*plain) ? *plain : read_with_comma(cell, place);
  }

  /// Whether more numbers with this mark would tell nothing new.
  [[nodiscard]] bool expects_point() const { return has_point_; }
  [[nodiscard]] bool expects_comma() const { return surely_decimal_ && !first_comma_.empty(); }

  /// After the last cell.
  void check() const;

 private:
  double read_with_comma(std::string_view cell, const std::function<std::string()>& place);

  std::string first_comma_;
  bool has_point_ = false;
  bool surely_decimal_;
};

}  // namespace gramsmith::detail

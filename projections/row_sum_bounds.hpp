#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// Keeps every degree in one interval. For an interval each, apply a `Box` `On` the `RowSumMap`.
class RowSumBounds {
 public:
  static constexpr std::string_view name = "row-sum-bounds";
  static constexpr std::string_view formula = "lower ≤ (G1)_i ≤ upper";

  /// Either end may be infinite.
  RowSumBounds(double lower, double upper)
      : interval_(detail::checked_interval({lower, upper}, "the bounds of the row sums")) {}

  [[nodiscard]] Interval row_bounds(arma::uword /*i*/) const { return interval_; }

 private:
  Interval interval_;
};

}  // namespace gramsmith

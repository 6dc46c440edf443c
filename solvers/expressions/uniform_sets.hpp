#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

// `Bistochastic` and `UnitDiagonal` for numbers that only the running program knows. Unlike `On`,
// they need no n × n array.
namespace gramsmith::detail::expr {

class EqualRowSums {
 public:
  static constexpr std::string_view name = "equal-row-sums";
  static constexpr bool constant_row_sums = true;

  explicit EqualRowSums(double sum) : sum_(checked_finite(sum, "the row sum")) {}

  [[nodiscard]] double row_sum(arma::uword /*i*/) const { return sum_; }

 private:
  double sum_;
};

class DiagonalBounds {
 public:
  static constexpr std::string_view name = "diagonal-bounds";

  DiagonalBounds(double lower, double upper)
      : interval_(checked_interval({lower, upper}, "the bounds of the diagonal")) {}

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const {
    return i == j ? interval_ : Interval{};
  }

 private:
  Interval interval_;
};

}  // namespace gramsmith::detail::expr

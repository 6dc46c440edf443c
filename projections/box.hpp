#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

class Box {
 public:
  static constexpr std::string_view name = "box";
  static constexpr std::string_view formula = "lower ≤ G_ij ≤ upper";

  /// Either end may be infinite.
  Box(double lower, double upper)
      : interval_(detail::checked_interval({lower, upper}, "the bounds of box")) {}

  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const { return interval_; }

 private:
  Interval interval_;
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/shrinkage.hpp>

namespace gramsmith {

/// Favours few edges.
class L1Ball {
 public:
  static constexpr std::string_view name = "l1-ball";
  static constexpr std::string_view formula = "Σ abs(G_ij) ≤ radius";

  explicit L1Ball(double radius)
      : radius_(detail::checked_radius(radius, "the radius of l1-ball")) {}

  void project(arma::mat& matrix) const { detail::shrink_to_sum(matrix, radius_); }

 private:
  double radius_;
};

}  // namespace gramsmith

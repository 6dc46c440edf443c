#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/curvature.hpp>

namespace gramsmith {

/// Rewards agreement with W; for a cost matrix C, pass −C. The sets must keep it bounded.
struct Linear {
  static constexpr std::string_view name = "linear";
  static constexpr std::string_view formula = "−Σ W_ij G_ij";

  static double value(const arma::mat& graph, const arma::mat& input) {
    return -arma::dot(graph, input);
  }

  static double prox(double point, double step, double input, arma::uword /*i*/,
                     arma::uword /*j*/) {
    return point + (step * input);
  }

  static Curvature curvature(const arma::mat& input) {
    return {.typical = detail::typical_entry(input)};
  }
};

}  // namespace gramsmith

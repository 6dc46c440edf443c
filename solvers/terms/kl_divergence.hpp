#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// Weighs relative changes. W must be nonnegative, and its zeros stay zeros.
struct KLDivergence {
  static constexpr std::string_view name = "kl";
  static constexpr std::string_view formula = "Σ G_ij log(G_ij / W_ij) − G_ij + W_ij";

  static double value(const arma::mat& graph, const arma::mat& input);
  static double prox(double point, double step, double input, arma::uword i, arma::uword j);

  static Interval domain(double input, arma::uword /*i*/, arma::uword /*j*/) {
    return input > 0.0 ? Interval{.lower = 0.0} : Interval{0.0, 0.0};
  }

  static void check(const arma::mat& input) {
    detail::require_nonnegative(input, "for the KL divergence, the input matrix");
  }
};

}  // namespace gramsmith

#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

namespace gramsmith {

/// A few wild entries of W pull on the graph no harder than any others.
struct L1Distance {
  static constexpr std::string_view name = "l1";
  static constexpr std::string_view formula = "Σ abs(G_ij − W_ij)";

  static double value(const arma::mat& graph, const arma::mat& input) {
    return arma::accu(arma::abs(graph - input));
  }

  static double prox(double point, double step, double input, arma::uword /*i*/,
                     arma::uword /*j*/) {
    return std::clamp(input, point - step, point + step);
  }
};

}  // namespace gramsmith

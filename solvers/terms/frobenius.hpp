#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

struct Frobenius {
  static constexpr std::string_view name = "frobenius";
  static constexpr std::string_view formula = "Σ (G_ij − W_ij)²";
  static constexpr bool squared_distance = true;

  static double value(const arma::mat& graph, const arma::mat& input) {
    return arma::accu(arma::square(graph - input));
  }

  static double prox(double point, double step, double input, arma::uword /*i*/,
                     arma::uword /*j*/) {
    return input + ((point - input) * (1.0 / (1.0 + 2.0 * step)));
  }
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Takes the input as a cost, such as distances or a covariance.
struct Cost {
  static constexpr std::string_view name = "cost";
  static constexpr std::string_view formula = "Σ W_ij G_ij";
  static constexpr bool input_is_graph = false;

  static double coefficient(double input, arma::uword /*i*/, arma::uword /*j*/) { return input; }
};

}  // namespace gramsmith

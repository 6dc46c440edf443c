#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Rewards agreement with W. The other parts must keep it bounded.
struct Linear {
  static constexpr std::string_view name = "linear";
  static constexpr std::string_view formula = "−Σ W_ij G_ij";

  static double coefficient(double input, arma::uword /*i*/, arma::uword /*j*/) { return -input; }
};

}  // namespace gramsmith

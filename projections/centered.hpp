#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Every row sums to zero. For a PSD matrix that is the same as Σ G_ij = 0, and far easier.
struct Centered {
  static constexpr std::string_view name = "centered";
  static constexpr std::string_view formula = "G1 = 0";
  static constexpr bool constant_row_sums = true;

  static double row_sum(arma::uword /*i*/) { return 0.0; }
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Every row and column sums to one. It does not imply `Nonnegative`.
struct Bistochastic {
  static constexpr std::string_view name = "bistochastic";
  static constexpr std::string_view formula = "G1 = 1";
  static constexpr bool sums_columns = true;
  static constexpr bool constant_row_sums = true;

  static double row_sum(arma::uword /*i*/) { return 1.0; }
};

}  // namespace gramsmith

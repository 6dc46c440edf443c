#pragma once

#include <string_view>

#include <armadillo>

namespace gramsmith {

/// Every row sums to one. With `Nonnegative`, each row of a directed graph lies in the simplex.
struct RowStochastic {
  static constexpr std::string_view name = "row-stochastic";
  static constexpr std::string_view formula = "Z1 = 1, whatever the columns sum to";
  static constexpr bool constant_row_sums = true;

  static double row_sum(arma::uword /*i*/) { return 1.0; }
};

}  // namespace gramsmith

#pragma once

#include <vector>

#include <armadillo>

namespace gramsmith {

/// Numbers such as −9999 that stand for a missing value in one column, and how to estimate it.
struct MissingCode {
  arma::uword column = 0;
  arma::vec values{};
  /// The mean of the column's other values. Where it has a code, other estimates read this.
  double typical = 0.0;
  /// The estimate is intercept + Σ weight · predictor.
  arma::uvec predictors{};
  arma::vec weights{};
  double intercept = 0.0;

  /// The rows of `features` that hold one of the values.
  [[nodiscard]] arma::uvec rows_in(const arma::mat& features) const;
};

namespace detail {

/// A code lies apart from the rest of its column. It is a run of nines, or else a whole number that
/// repeats where the other columns predict an ordinary value.
std::vector<MissingCode> find_missing_codes(const arma::mat& features);

/// Replaces each code by its estimate.
arma::mat fill_missing(const std::vector<MissingCode>& codes, arma::mat features);

}  // namespace detail
}  // namespace gramsmith

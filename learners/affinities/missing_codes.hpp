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
  /// Unless this is empty, the estimate is rounded to the nearest of these.
  arma::vec levels{};

  /// The rows of `features` that hold one of the values, or NaN.
  [[nodiscard]] arma::uvec rows_in(const arma::mat& features) const;
};

namespace detail {

/// A code lies apart from the rest of its column. It is a run of nines, or else a whole number that
/// repeats where the other columns predict an ordinary value.
std::vector<MissingCode> find_missing_codes(const arma::mat& features);

/// Replaces each code, and NaN in its column, by its estimate.
arma::mat fill_missing(const std::vector<MissingCode>& codes, arma::mat features);

/// Estimates for the columns that have NaN, or for `all`. Each column needs a number. Codes do not
/// enter the estimates, and a column of few levels keeps to them.
std::vector<MissingCode> estimate_empty_cells(const arma::mat& features, bool all);

/// Replaces NaN alone. In a column without an estimate it becomes 0.
arma::mat fill_empty_cells(const std::vector<MissingCode>& estimates, arma::mat features);

/// Refuses those that do not fit a table of this many columns.
void check_codes(const std::vector<MissingCode>& codes, arma::uword columns);

}  // namespace detail
}  // namespace gramsmith

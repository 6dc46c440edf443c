#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// A target as intercept + Σ weight · column, over a few of the columns.
struct LinearFit {
  arma::uvec columns{};
  arma::vec weights{};
  double intercept = 0.0;
  /// The adjusted R², from 0 to 1.
  double explained = 0.0;
};

/// Tells how far the columns of a table agree with a target. The table must outlive it.
class ColumnRegression {
 public:
  explicit ColumnRegression(const arma::mat& table);

  /// Least squares on the few columns that correlate best with `target`, other than `excluded`.
  [[nodiscard]] LinearFit fit(const arma::vec& target, const arma::uvec& excluded) const;

 private:
  const arma::mat& table_;
  arma::rowvec means_;
  /// Of the centred columns.
  arma::rowvec lengths_;
};

/// A column for each of `targets`, with the `count` other columns of `table` that correlate best
/// with it, ascending.
arma::umat most_correlated(arma::mat table, const arma::uvec& targets, arma::uword count);

}  // namespace gramsmith::detail

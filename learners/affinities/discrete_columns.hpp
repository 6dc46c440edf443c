#pragma once

#include <optional>

#include <armadillo>

#include <gramsmith/learners/affinities/column_regression.hpp>

// Neighbours seldom differ in a column of few levels, so whitening would stretch it until each
// level is a cluster.
namespace gramsmith::detail {

/// Up to this many distinct values are the levels of a category, a rating or a month.
inline constexpr arma::uword most_levels = 12;

/// Between the distinct values, in their order. Values that differ by rounding are one.
arma::vec gaps_between_levels(const arma::vec& column);

bool has_few_levels(const arma::vec& column);

/// Keeps a step between the levels of any one column short enough for neighbours to take it. The
/// better the other columns explain a column, the longer its steps may be.
class StepLimits {
 public:
  /// `points` are scaled features, and must outlive this. `axes` take them to the space that is
  /// whitened.
  StepLimits(const arma::mat& points, arma::mat axes);

  /// `whitening`, shrunk along each column whose step is too long. `reach` is the squared length
  /// that a step may have if nothing explains it.
  [[nodiscard]] arma::mat apply(const arma::mat& whitening, double reach);

 private:
  double explained(arma::uword column);

  const arma::mat& points_;
  /// Each column's step, as a row in the space of the axes.
  arma::mat steps_;
  arma::uvec two_valued_;
  std::optional<ColumnRegression> regression_;
  /// NaN until it is needed.
  arma::vec explained_;
};

}  // namespace gramsmith::detail

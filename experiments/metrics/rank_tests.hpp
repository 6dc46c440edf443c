#pragma once

#include <armadillo>

// Comparisons over several data sets. Values that differ only by rounding are ties.
namespace gramsmith::detail {

/// The least is 1, and ties share their mean rank.
arma::vec ranks_of(const arma::vec& values);

/// `ranks` has a row for each data set. Friedman's χ² test, corrected for ties.
double friedman_p(const arma::mat& ranks);

struct SignedRankTest {
  /// The ranks of the positive differences less those of the negative.
  double balance;
  /// Two-sided.
  double p;
};

/// Wilcoxon's test, without the zeros. It is exact for up to 50 differences, even with ties.
SignedRankTest wilcoxon(const arma::vec& differences);

}  // namespace gramsmith::detail

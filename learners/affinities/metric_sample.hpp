#pragma once

#include <armadillo>

// A metric has at most a few numbers for each column, so many points are not needed to learn it.
// Which rows are taken does not depend on their order.
namespace gramsmith::detail {

inline constexpr arma::uword most_metric_points = 10'000;

/// All rows, or about `most` of them, among which each column varies if it does at all.
arma::mat metric_sample(const arma::mat& features, arma::uword most = most_metric_points);

/// All rows, or `most` of them.
arma::sp_mat metric_sample(const arma::sp_mat& features, arma::uword most);

}  // namespace gramsmith::detail

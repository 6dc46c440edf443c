#pragma once

#include <armadillo>

// Features have one row for each point.
namespace gramsmith {

/// Gives each column mean 0 and deviation 1, with n − 1 in the divisor. A constant one becomes 0.
arma::mat standardize(const arma::mat& features);

/// Euclidean distances. Copies of a point are at distance 0 exactly.
arma::mat pairwise_distances(const arma::mat& features);

/// D^-1/2 A D^-1/2 for nonnegative A with row sums D. A node without edges keeps its zero row.
arma::mat normalize_symmetric(const arma::mat& graph);

}  // namespace gramsmith

#pragma once

#include <armadillo>

// Features have one row for each point.
namespace gramsmith {

/// Gives each column mean 0 and deviation 1, with n − 1 in the divisor. A constant one becomes 0.
arma::mat standardize(const arma::mat& features);

/// Euclidean distances. Copies of a point are at distance 0 exactly.
arma::mat pairwise_distances(const arma::mat& features);
arma::mat pairwise_distances(const arma::sp_mat& features);

/// D^-1/2 A D^-1/2 for nonnegative A with row sums D. A node without edges keeps its zero row.
arma::mat normalize_symmetric(const arma::mat& graph);

/// Keeps the diagonal, and each edge that is among the `count` largest in size at either of its
/// ends. Of equal edges, those to earlier nodes win.
arma::sp_mat keep_strongest_edges(const arma::mat& graph, arma::uword count);

namespace detail {
/// XXᵀ, without making X dense.
arma::mat inner_products(const arma::sp_mat& features);
}  // namespace detail

}  // namespace gramsmith

#pragma once

#include <armadillo>

#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {

/// About the inverse of the Laplacian of symmetric, nonnegative weights, for columns that sum to
/// zero on each component. It is one multigrid cycle, in which each node is merged with its
/// strongest neighbour, so that weak cuts survive to the coarsest graph.
BlockProduct laplacian_multigrid(const arma::sp_mat& weights);

}  // namespace gramsmith::detail

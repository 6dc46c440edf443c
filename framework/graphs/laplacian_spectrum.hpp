#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>

namespace gramsmith::detail {

/// The eigenvectors of the `count` least eigenvalues of a symmetric graph's Laplacian, by LAPACK.
arma::mat lowest_laplacian_vectors(const arma::mat& graph, arma::uword count);

/// The same by LOBPCG, unless the graph is small. They are within about `accuracy`, and are never
/// rougher than `start`, which may be empty.
arma::mat lowest_laplacian_vectors(const GraphMatrix& graph, const ComponentMap& components,
                                   arma::uword count, const arma::mat& start, double accuracy);

}  // namespace gramsmith::detail

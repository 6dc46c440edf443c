#pragma once

#include <armadillo>

#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {

struct LowEigenproblem {
  const BlockProduct& times;
  /// About the inverse of the matrix.
  const BlockProduct& precondition;
  /// Orthonormal eigenvectors that are not wanted again. It has n rows, and may have no column.
  const arma::mat& known;
};

/// The eigenvectors of the `count` least eigenvalues, by Knyazev's LOBPCG. Its first basis holds
/// `start`, and it stops when the values fall by less than `accuracy`² of the next ones.
arma::mat lowest_eigenvectors(const LowEigenproblem& problem, arma::uword count,
                              const arma::mat& start, double accuracy);

}  // namespace gramsmith::detail

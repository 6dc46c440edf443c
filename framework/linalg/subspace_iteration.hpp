#pragma once

#include <functional>

#include <armadillo>

// Iterations that know a symmetric matrix only by its products with blocks of columns.
namespace gramsmith::detail {

using BlockProduct = std::function<arma::mat(const arma::mat& block)>;

struct TopEigenvectors {
  /// Orthonormal, largest eigenvalue first.
  arma::mat vectors;
  bool converged = false;
};

/// Uniform in [−1, 1], and the same on every call.
arma::mat seeded_block(arma::uword rows, arma::uword columns);

/// Of an n × n matrix with its spectrum in [−1, 1], by subspace iteration with Chebyshev filters.
/// The block is wider than k and starts at seeded random, so it finds repeated eigenvalues. If
/// they lie too close to 1 for the filters, `invert` is asked once for a product with about
/// (I − A)⁻¹, which then takes their place unless it is empty.
TopEigenvectors filtered_eigenvectors(const BlockProduct& times, arma::uword n, arma::uword k,
                                      double residual = 1e-7,
                                      std::function<BlockProduct()> invert = {});

/// Solves (diag(`diagonal`) − W) X = `right` by conjugate gradients, with the diagonal as
/// preconditioner. `times` multiplies by W, and the system is positive definite.
arma::mat solve_by_products(const BlockProduct& times, const arma::vec& diagonal,
                            const arma::mat& right, double tolerance = 1e-11);

}  // namespace gramsmith::detail

#pragma once

#include <functional>

#include <armadillo>

#include <gramsmith/framework/linalg/sparse_product.hpp>

namespace gramsmith::detail {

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

}  // namespace gramsmith::detail

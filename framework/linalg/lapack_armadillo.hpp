#pragma once

#include <armadillo>

#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {

inline Symmetric lower(arma::mat& matrix) {
  return {matrix.memptr(), matrix.n_rows, matrix.n_rows};
}

inline Columns columns(const arma::mat& matrix) { return {matrix.memptr(), matrix.n_cols}; }

/// The ascending eigenvalues of the matrix that has this lower triangle.
inline arma::vec eigenvalues(arma::mat matrix) {
  arma::vec values(matrix.n_rows);
  FullEigensolver().values_only(lower(matrix), values.memptr());
  return values;
}

/// The same, and overwrites the matrix with the eigenvectors.
inline arma::vec decompose_in_place(arma::mat& matrix) {
  arma::vec values(matrix.n_rows);
  FullEigensolver().decompose(lower(matrix), values.memptr());
  return values;
}

}  // namespace gramsmith::detail

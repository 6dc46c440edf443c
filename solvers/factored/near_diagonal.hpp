#pragma once

#include <armadillo>

#include <gramsmith/solvers/factored/workers.hpp>

namespace gramsmith::detail {

/// Eigenpairs of a matrix that is nearly diagonal, by taking all of Jacobi's rotations at once. The
/// vectors are orthonormal, and their error is of second order in the angles. It is matrix products
/// throughout, and several times as fast as LAPACK's method.
template <class T>
class NearDiagonal {
 public:
  /// Takes a lower triangle, and leaves the eigenvectors in its place, the largest value first. The
  /// last `tail` rows and columns may be far from diagonal. Returns false, with the matrix
  /// unchanged, if the others are too.
  bool decompose(Workers& workers, arma::Mat<T>& matrix, arma::uword tail, arma::vec& values);

 private:
  void rotate_tail(const arma::Mat<T>& matrix, arma::uword tail);
  bool find_angles(const arma::Mat<T>& matrix);

  Blas<T> blas_;
  arma::Mat<T> tail_vectors_;
  /// The tail's rows beside it, in the basis of those vectors.
  arma::Mat<T> beside_tail_;
  arma::Col<T> diagonal_;
  arma::Col<T> values_;
  arma::Col<T> turned_;
  /// An eigenvector in each row.
  arma::Mat<T> rows_;
  arma::Mat<T> gram_;
};

extern template class NearDiagonal<float>;
extern template class NearDiagonal<double>;

}  // namespace gramsmith::detail

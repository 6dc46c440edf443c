#pragma once

#include <armadillo>
#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {

/// Tracks the top eigenpairs of a matrix that changes a little at a time, by block Krylov steps
/// with Rayleigh–Ritz. A block method finds repeated eigenvalues, which single-vector Lanczos
/// misses. Pairs are in ascending order.
class PartialEigensolver {
 public:
  /// Starts from orthonormal columns. With none, `resize` supplies random ones.
  void reset(arma::mat basis) { vectors_ = std::move(basis); }

  /// Takes up a new matrix, which must stay unchanged while the calls below use it.
  void bind(Symmetric matrix);

  /// Drops the lowest pairs, or adds random directions.
  void resize(arma::uword width);

  /// Improves the pairs from the span of the vectors and their residuals. The results below hold
  /// only after this.
  void refine();

  [[nodiscard]] arma::uword width() const { return vectors_.n_cols; }
  [[nodiscard]] const arma::vec& values() const { return values_; }
  [[nodiscard]] const arma::mat& vectors() const { return vectors_; }

  /// A v − λ v for the top `count` pairs.
  [[nodiscard]] arma::mat residuals(arma::uword count) const;

 private:
  [[nodiscard]] arma::mat times_matrix(const arma::mat& block) const;
  arma::vec decompose(arma::mat& small);
  void keep_independent(arma::mat& block, double least_weight);

  /// Keeps the independent part of `block`, orthonormal and orthogonal to the vectors.
  void orthonormalize(arma::mat& block);

  Symmetric matrix_{};
  arma::mat vectors_;
  arma::mat products_;
  arma::vec values_;
  FullEigensolver small_solver_;
  boost::random::mt19937 engine_;
};

}  // namespace gramsmith::detail

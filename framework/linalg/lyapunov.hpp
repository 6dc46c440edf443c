#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// Solves KX + XK + cX = 2K + ρV + FGᵀ + GFᵀ for symmetric X, where it is diagonal: in the
/// eigenbasis of K. The products run in `Real`. With r nonzero eigenvalues a solve takes
/// 4n²r + 2nr² operations.
template <class Real>
class Lyapunov {
 public:
  using Matrix = arma::Mat<Real>;

  /// K's nonzero eigenvalues and their orthonormal vectors; then F and G, which have few columns.
  Lyapunov(arma::vec values, arma::mat vectors, const arma::mat& left, const arma::mat& right);

  /// Replaces V by X.
  void solve(arma::mat& point, double rho, double c);

 private:
  arma::vec values_;
  Matrix vectors_;
  Matrix left_;
  Matrix right_;
  Matrix square_;
  Matrix mixed_;
};

extern template class Lyapunov<float>;
extern template class Lyapunov<double>;

}  // namespace gramsmith::detail

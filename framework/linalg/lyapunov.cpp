#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/lyapunov.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {
namespace {

// In double precision the work is done in place.
arma::mat& workspace_for(arma::mat& point, arma::mat& /*spare*/) { return point; }
arma::fmat& workspace_for(arma::mat& /*point*/, arma::fmat& spare) { return spare; }

}  // namespace

template <class Real>
Lyapunov<Real>::Lyapunov(arma::vec values, arma::mat vectors, const arma::mat& left,
                         const arma::mat& right)
    : values_(std::move(values)),
      left_(arma::conv_to<Matrix>::from(arma::join_rows(left, right))),
      right_(arma::conv_to<Matrix>::from(arma::join_rows(right, left))) {
  // Products of such entries would be subnormal, which is slow on many processors.
  vectors.clean(1e-17);
  vectors_ = arma::conv_to<Matrix>::from(vectors);
}

// With R the right side less 2K, and K = UΛUᵀ, the answer is Z + Zᵀ for Z = R/2c + MUᵀ. M corrects
// R/c where a row or column lies in K's range, and needs one triangle of UᵀRU only.
template <class Real>
void Lyapunov<Real>::solve(arma::mat& point, double rho, double c) {
  const arma::uword n = point.n_rows;
  const arma::uword rank = values_.n_elem;
  const auto half = static_cast<Real>(0.5 / c);
  Matrix& square = workspace_for(point, square_);
  square.set_size(n, n);
  std::transform(point.begin(), point.end(), square.begin(), [scale = 0.5 * rho / c](double entry) {
    return static_cast<Real>(scale * entry);
  });
  if (!left_.is_empty()) {
    square += half * left_ * right_.t();
  }
  const arma::vec shrinkage = values_ / (values_ + c);
  const arma::uword width = std::clamp<arma::uword>(rank / 8, 16, 128);
  mixed_ = square * vectors_;
  for (arma::uword first = 0; first < rank; first += width) {
    const arma::uword count = std::min(width, rank - first);
    const Matrix later(vectors_.colptr(first), n, rank - first, false, true);
    Matrix panel(mixed_.colptr(first), n, count, false, true);
    Matrix inner = later.t() * panel;
    for (arma::uword k = 0; k < count; ++k) {
      const arma::uword j = first + k;
      const double own = values_[j];
      std::fill_n(inner.colptr(k), k, Real{0});
      for (arma::uword i = j; i < rank; ++i) {
        const double gain = (c / (c + values_[i] + own)) - 1 + shrinkage[i] + shrinkage[j];
        inner.at(i - first, k) *= static_cast<Real>(2 * gain);
      }
      inner.at(k, k) = (inner.at(k, k) / 2) + static_cast<Real>(own / (c + 2 * own));
      panel.col(k) *= static_cast<Real>(-2 * shrinkage[j]);
    }
    panel += later * inner;
  }
  if (rank > 0) {
    square += mixed_ * vectors_.t();
  }
  for_each_pair(n, [&](arma::uword i, arma::uword j) {
    point.at(j, i) = point.at(i, j) = static_cast<double>(square.at(i, j)) + square.at(j, i);
  });
}

template class Lyapunov<float>;
template class Lyapunov<double>;

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

namespace gramsmith {

/// What an objective knows of its second derivative.
struct Curvature {
  /// A lower bound, which turns a dual residual into a distance. Zero if there is none.
  double least = 0.0;
  /// The size that the first penalty is a multiple of.
  double typical = 1.0;
};

namespace detail {

/// The mean size of the nonzero entries, or 1 if there are none.
inline double typical_entry(const arma::mat& matrix) {
  const auto count = static_cast<double>(arma::accu(matrix != 0.0));
  return count > 0.0 ? arma::accu(arma::abs(matrix)) / count : 1.0;
}

}  // namespace detail
}  // namespace gramsmith

#pragma once

#include <functional>
#include <vector>

#include <armadillo>

// Slow, obvious versions of the fast kernels. They share no code with the library.
namespace gramsmith::test {

/// The projection onto PSD matrices of trace at most `radius`, with the threshold by bisection.
inline arma::mat naive_spectral(const arma::mat& matrix, double radius) {
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, arma::mat((matrix + matrix.t()) / 2));
  const auto shrunk = [&](double threshold) -> arma::vec {
    return arma::clamp(values - threshold, 0.0, arma::datum::inf);
  };
  double low = 0.0;
  double high = arma::norm(values, "inf");
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (arma::accu(shrunk(middle)) > radius ? low : high) = middle;
  }
  return vectors * arma::diagmat(shrunk(high)) * vectors.t();
}

inline arma::mat naive_nonnegative(const arma::mat& matrix) {
  return arma::clamp(matrix, 0.0, arma::datum::inf);
}

/// Onto matrices whose rows and columns sum to one.
inline arma::mat naive_bistochastic(const arma::mat& matrix) {
  const arma::mat mean = arma::ones(arma::size(matrix)) / static_cast<double>(matrix.n_rows);
  const arma::mat centring = arma::eye(arma::size(matrix)) - mean;
  return centring * matrix * centring + mean;
}

using Projection = std::function<arma::mat(const arma::mat&)>;

/// The projection onto an intersection by Dykstra's method.
inline arma::mat dykstra(arma::mat point, const std::vector<Projection>& projections, int sweeps) {
  std::vector<arma::mat> corrections(projections.size(), arma::zeros(arma::size(point)));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t k = 0; k < projections.size(); ++k) {
      const arma::mat shifted = point + corrections[k];
      point = projections[k](shifted);
      corrections[k] = shifted - point;
    }
  }
  return point;
}

}  // namespace gramsmith::test

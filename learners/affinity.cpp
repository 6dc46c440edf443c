#include <algorithm>
#include <cmath>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/affinity.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith {
namespace {

constexpr arma::uword scale_neighbor = 7;

arma::mat checked_distances(const arma::mat& distances) {
  detail::require_square(distances, "the distance matrix");
  detail::require_nonnegative(distances, "the distance matrix");
  arma::mat symmetric = distances;
  detail::symmetrize(symmetric);
  symmetric.diag().zeros();
  return symmetric;
}

/// Below the smallest normal number a weight has lost its digits, and its inverse overflows.
double decay(double exponent) { return exponent > 700.0 ? 0.0 : std::exp(-exponent); }

/// The distance to the `rank`-th nearest other point. The point itself is at rank 0.
double neighbor_distance(arma::vec& distances, arma::uword rank) {
  double* nth = distances.begin() + std::min(rank, distances.n_elem - 1);
  std::nth_element(distances.begin(), nth, distances.end());
  return *nth;
}

arma::mat knn_weights(arma::mat graph, arma::uword neighbors) {
  if (neighbors == 0) {
    detail::reject("the number of neighbours must be at least 1");
  }
  const arma::uword n = graph.n_rows;
  arma::vec reach(n);
  arma::vec scale(n);
  for (arma::uword j = 0; j < n; ++j) {
    arma::vec distances = graph.col(j);
    // Equal distances stay tied although they were rounded differently.
    reach[j] = (1 + 1e-10) * neighbor_distance(distances, neighbors);
    scale[j] = neighbor_distance(distances, scale_neighbor);
    if (scale[j] == 0.0) {
      scale[j] = distances.is_zero() ? 1.0 : arma::nonzeros(distances).min();
    }
  }
  for (arma::uword j = 0; j < n; ++j) {
    for (arma::uword i = 0; i < n; ++i) {
      const double distance = graph.at(i, j);
      const bool near = distance <= std::max(reach[i], reach[j]);
      graph.at(i, j) = near ? decay((distance / scale[i]) * (distance / scale[j])) : 0.0;
    }
  }
  return graph;
}

arma::mat gaussian_weights(arma::mat graph, std::optional<double> bandwidth) {
  if (bandwidth && (!std::isfinite(*bandwidth) || *bandwidth <= 0.0)) {
    detail::reject("the bandwidth must be a positive number, but is ", *bandwidth);
  }
  const auto pairs = static_cast<double>(graph.n_elem - graph.n_rows);
  const double sigma = bandwidth.value_or(graph.is_zero() ? 1.0 : arma::accu(graph) / pairs);
  graph.transform([sigma](double distance) { return decay(std::pow(distance / sigma, 2) / 2); });
  return graph;
}

}  // namespace

arma::mat KnnAffinity::from_features(const arma::mat& features) const {
  return knn_weights(pairwise_distances(features), neighbors);
}

arma::mat KnnAffinity::from_features(const arma::sp_mat& features) const {
  return knn_weights(pairwise_distances(features), neighbors);
}

arma::mat KnnAffinity::from_distances(const arma::mat& distances) const {
  return knn_weights(checked_distances(distances), neighbors);
}

arma::mat GaussianAffinity::from_features(const arma::mat& features) const {
  return gaussian_weights(pairwise_distances(features), bandwidth);
}

arma::mat GaussianAffinity::from_features(const arma::sp_mat& features) const {
  return gaussian_weights(pairwise_distances(features), bandwidth);
}

arma::mat GaussianAffinity::from_distances(const arma::mat& distances) const {
  return gaussian_weights(checked_distances(distances), bandwidth);
}

}  // namespace gramsmith

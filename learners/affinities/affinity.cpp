#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith {
namespace {

constexpr arma::uword scale_neighbor = 7;

/// Below the smallest normal number a weight has lost its digits, and its inverse overflows.
double decay(double exponent) { return exponent > 700.0 ? 0.0 : std::exp(-exponent); }

detail::NeighborRanks ranks_for(arma::uword neighbors) {
  detail::require_neighbors(neighbors);
  return {neighbors, scale_neighbor};
}

arma::sp_mat knn_weights(const detail::Neighborhoods& found) {
  const arma::uword n = found.scales.size();
  arma::vec weights(found.distances);
  for (arma::uword j = 0; j < n; ++j) {
    for (arma::uword k = found.starts[j]; k < found.starts[j + 1]; ++k) {
      weights[k] =
          decay((weights[k] / found.scales[found.neighbors[k]]) * (weights[k] / found.scales[j]));
    }
  }
  const arma::sp_mat chosen(arma::uvec(found.neighbors), arma::uvec(found.starts), weights, n, n);
  return arma::max(chosen, chosen.t());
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

template <class Matrix>
detail::SearchedGraph detail::knn_graph(const Matrix& features, arma::uword neighbors) {
  const Neighborhoods found = neighbors_by_features(features, ranks_for(neighbors));
  return {knn_weights(found), found.recall};
}

template detail::SearchedGraph detail::knn_graph(const arma::mat&, arma::uword);
template detail::SearchedGraph detail::knn_graph(const arma::sp_mat&, arma::uword);

arma::mat KnnAffinity::from_features(const arma::mat& features) const {
  detail::require_within_limit(features.n_rows);
  return arma::mat(sparse_from_features(features));
}

arma::mat KnnAffinity::from_features(const arma::sp_mat& features) const {
  detail::require_within_limit(features.n_rows);
  return arma::mat(sparse_from_features(features));
}

arma::mat KnnAffinity::from_distances(const arma::mat& distances) const {
  return arma::mat(sparse_from_distances(distances));
}

arma::sp_mat KnnAffinity::sparse_from_features(const arma::mat& features) const {
  return detail::knn_graph(features, neighbors).graph;
}

arma::sp_mat KnnAffinity::sparse_from_features(const arma::sp_mat& features) const {
  return detail::knn_graph(features, neighbors).graph;
}

arma::sp_mat KnnAffinity::sparse_from_distances(const arma::mat& distances) const {
  return knn_weights(
      detail::neighbors_by_distances(detail::checked_distances(distances), ranks_for(neighbors)));
}

arma::sp_mat KnnAffinity::sparse_from_neighbors(const arma::sp_mat& distances) const {
  return knn_weights(
      detail::neighbors_in_list(detail::checked_list(distances), ranks_for(neighbors)));
}

arma::mat GaussianAffinity::from_features(const arma::mat& features) const {
  return gaussian_weights(pairwise_distances(features), bandwidth);
}

arma::mat GaussianAffinity::from_features(const arma::sp_mat& features) const {
  return gaussian_weights(pairwise_distances(features), bandwidth);
}

arma::mat GaussianAffinity::from_distances(const arma::mat& distances) const {
  return gaussian_weights(detail::checked_distances(distances), bandwidth);
}

arma::mat GaussianAffinity::from_neighbors(const arma::sp_mat& distances) const {
  detail::require_within_limit(distances.n_rows);
  const arma::sp_mat list = detail::checked_list(distances);
  arma::mat all(arma::size(list), arma::fill::none);
  for (arma::uword point = 0; point < all.n_cols; ++point) {
    all.col(point) = detail::listed_distances(list, point);
  }
  const double mean =
      list.max() > stored_zero ? arma::accu(list) / static_cast<double>(list.n_nonzero) : 1.0;
  return gaussian_weights(std::move(all), bandwidth.value_or(mean));
}

}  // namespace gramsmith

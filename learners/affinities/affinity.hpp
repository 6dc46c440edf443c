#pragma once

#include <optional>

#include <armadillo>

#include <gramsmith/learners/affinities/neighbors.hpp>

// From features, with one row for each point, or from distances to a graph with a unit diagonal.
namespace gramsmith {

/// Self-tuning nearest neighbours: A_ij = exp(−d_ij² / (σ_i σ_j)) where either point is among the
/// other's `neighbors` nearest, ties included. σ_i is the distance to the seventh nearest other
/// point or, where that is zero, to the nearest distinct one.
struct KnnAffinity {
  arma::uword neighbors = 10;

  [[nodiscard]] arma::mat from_features(const arma::mat& features) const;
  [[nodiscard]] arma::mat from_features(const arma::sp_mat& features) const;
  [[nodiscard]] arma::mat from_distances(const arma::mat& distances) const;

  /// The same graph. From features, these make no n × n array.
  [[nodiscard]] arma::sp_mat sparse_from_features(const arma::mat& features) const;
  [[nodiscard]] arma::sp_mat sparse_from_features(const arma::sp_mat& features) const;
  [[nodiscard]] arma::sp_mat sparse_from_distances(const arma::mat& distances) const;
  /// From a neighbour list, as neighbor_list.hpp describes it.
  [[nodiscard]] arma::sp_mat sparse_from_neighbors(const arma::sp_mat& distances) const;
};

/// The NLK paper's graph: A_ij = exp(−d_ij² / (2σ²)).
struct GaussianAffinity {
  /// σ. By default the mean distance between two different points.
  std::optional<double> bandwidth{};

  [[nodiscard]] arma::mat from_features(const arma::mat& features) const;
  [[nodiscard]] arma::mat from_features(const arma::sp_mat& features) const;
  [[nodiscard]] arma::mat from_distances(const arma::mat& distances) const;
  /// From a neighbour list. Only the listed pairs have an edge, and count towards σ.
  [[nodiscard]] arma::mat from_neighbors(const arma::sp_mat& distances) const;
};

namespace detail {

template <class Matrix>
SearchedGraph knn_graph(const Matrix& features, arma::uword neighbors);

}  // namespace detail
}  // namespace gramsmith

#pragma once

#include <armadillo>

#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>

namespace gramsmith {

/// Each point spreads a weight of 1 over its 4 · `neighbors` nearest, by a Gaussian whose width
/// gives the weights the entropy of `neighbors` equal ones. Links across a wide gap fade. An edge
/// is the mean of its ends' weights. Copies of a point count once among the nearest. No n × n array
/// is made.
struct EntropicAffinity {
  /// At most a third of the other distinct points are taken, or 1.5 of them.
  arma::uword neighbors = 10;

  [[nodiscard]] arma::sp_mat sparse_from_features(const arma::mat& features) const;
  [[nodiscard]] arma::sp_mat sparse_from_features(const arma::sp_mat& features) const;
  [[nodiscard]] arma::sp_mat sparse_from_distances(const arma::mat& distances) const;
  /// From a neighbour list, as neighbor_list.hpp describes it.
  [[nodiscard]] arma::sp_mat sparse_from_neighbors(const arma::sp_mat& distances) const;
};

namespace detail {

/// How many points take part in a choice of `neighbors`.
arma::uword entropic_reach(arma::uword neighbors, arma::uword points);

/// One point's weights, for its distances to those.
arma::vec entropic_weights(const arma::vec& distances, arma::uword neighbors, arma::uword points);

/// A column of weights for each of these distinct points.
template <class Matrix>
SearchedGraph entropic_choices(const Matrix& features, arma::uword neighbors);

/// `EntropicAffinity`'s graph, for features whose `copies` are known.
template <class Matrix>
SearchedGraph entropic_graph(const Matrix& features, const Copies& copies, arma::uword neighbors);

}  // namespace detail

}  // namespace gramsmith

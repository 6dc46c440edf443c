#pragma once

#include <optional>

#include <armadillo>

#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

namespace gramsmith::detail {

struct SpectralEmbedding {
  /// Of the normalised Laplacian, ascending from 0.
  arma::vec eigenvalues;
  /// A column for each, and a row for each node.
  arma::mat vectors;
  bool converged = true;
};

struct EmbeddingOptions {
  /// Empty, or a factor from 0 to 1 for each node's row and column. The largest eigenvalue is then
  /// scaled back to 1.
  arma::vec damping{};
  double residual = 1e-7;
  /// A product BBᵀ of a lower rank than the count may give as few vectors as this.
  std::optional<arma::uword> fewest{};
};

/// The top eigenvectors of D^-1/2 G D^-1/2, with the copies of a point merged into one node. Past
/// 3,000 nodes, only a dense graph takes an n × n array.
SpectralEmbedding spectral_embedding(const WeightedGraph& graph, const Copies& copies,
                                     arma::uword count, const EmbeddingOptions& options = {});

}  // namespace gramsmith::detail

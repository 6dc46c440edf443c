#pragma once

#include <concepts>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/factored_graph.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

namespace gramsmith {

struct Clustering {
  /// Each node's cluster, numbered from 0 in order of first appearance. It is 0 for `unassigned`.
  arma::uvec clusters;
  /// n × k, with rows of unit length, and of zeros for `unassigned`.
  arma::mat embedding;
  std::vector<std::string> warnings;
  /// The strays that touch no cluster, ascending.
  arma::uvec unassigned{};

  /// `clusters`, with −1 for `unassigned`.
  [[nodiscard]] arma::ivec signed_clusters() const;
};

/// What a cut does with isolated nodes, stray pairs, dangling chains and other tiny groups.
enum class Strays : unsigned char {
  /// They join the cluster that they touch, and use up none: see docs/defaults.md.
  attach,
  /// They may be clusters, as in the published method.
  keep
};

/// Normalised cut: k-means on the top k eigenvectors of D^-1/2 G D^-1/2, with rows scaled to unit
/// length. Negative weights count as zero. A graph with k components or more, strays aside, has
/// none split: the k − 1 largest are a cluster each, and the others share the last.
Clustering ncut(const arma::mat& graph, arma::uword k, const KMeansOptions& options = {},
                Strays strays = Strays::attach);

/// Past 3,000 nodes these make no n × n array, and warn if their eigensolver does not converge.
Clustering ncut(const FactoredGraph& graph, arma::uword k, const KMeansOptions& options = {},
                Strays strays = Strays::attach);
template <std::same_as<arma::sp_mat> Sparse>
Clustering ncut(const Sparse& graph, arma::uword k, const KMeansOptions& options = {},
                Strays strays = Strays::attach);

/// `ncut` of a network with its weights as given, after which each node moves to where a planted
/// partition with uneven degrees expects it: see docs/defaults.md. Other graphs get `ncut` alone.
Clustering cluster_network(const WeightedGraph& network, arma::uword k,
                           const KMeansOptions& options = {});

/// Clusters that follow known pairs, of which some may be wrong: see docs/pairs.md. `learned` is
/// the result of `AdaptiveAffinity::learn`, or a graph alone.
Clustering cluster_with_pairs(const AdaptiveGraph& learned, arma::uword k, const KnownPairs& pairs,
                              const KMeansOptions& options = {});

}  // namespace gramsmith

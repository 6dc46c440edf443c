#pragma once

#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/embedding/weighted_graph.hpp>

namespace gramsmith {

struct Spectrum {
  /// Ascending, from 0 to 2. Each component with an edge gives one zero.
  arma::vec eigenvalues;
  bool converged = true;
};

/// The `count` least eigenvalues of I − D^-1/2 G D^-1/2, or all if there are fewer. Nodes without
/// an edge to another are left out. Past 3,000 nodes no n × n array is made.
Spectrum laplacian_spectrum(const WeightedGraph& graph, arma::uword count);

struct CountCandidate {
  arma::uword clusters;
  /// The modularity of the cut into that many.
  double score;
};

struct ClusterCount {
  /// Best first, and never empty.
  std::vector<CountCandidate> candidates{};
  arma::vec eigenvalues{};
  /// Nodes without an edge. Like other strays, they count as no cluster.
  arma::uword isolated = 0;
  std::vector<std::string> warnings{};
  /// Of the modularity, as Leiden's method takes it.
  double resolution = 1.0;
  /// Whether the best is a number of groups that stand clearly apart, and each hold together.
  bool has_clear_gap = false;

  [[nodiscard]] arma::uword best() const { return candidates.front().clusters; }
};

inline constexpr arma::uword default_most_clusters = 50;

/// Ranks the numbers of clusters k from 1 to `most` by the modularity of the cut into k, at a
/// resolution that suits the graph: see docs/defaults.md. `resolution` multiplies it, and so gives
/// more clusters above 1. Clusters must average five nodes or, in a graph of under 25, two.
ClusterCount count_clusters(const WeightedGraph& graph, arma::uword most = default_most_clusters,
                            double resolution = 1.0);

namespace detail {
struct NodeFacts;
ClusterCount count_clusters(const WeightedGraph& graph, const NodeFacts& facts, arma::uword most,
                            double resolution);
}  // namespace detail

}  // namespace gramsmith

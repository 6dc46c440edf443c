#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <armadillo>

#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/framework/graphs/subgraphs.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/embedding/spectral_embedding.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

namespace gramsmith::detail {

struct PairFacts {
  KnownPairs pairs;
  /// Before the pairs became edges of it.
  WeightedGraph graph;
};

/// What is known of a graph's nodes beside the graph. Any member may be empty.
struct NodeFacts {
  std::optional<Copies> copies{};
  /// The graph before it was forged.
  std::optional<WeightedGraph> input{};
  /// From one point to all, if the graph came from features or distances. Infinite where unknown.
  std::function<arma::vec(arma::uword)> distances{};
  /// The edges as they were given, if the cut is to be refined on them.
  std::shared_ptr<const arma::sp_mat> network{};
  std::optional<PairFacts> pairs{};
};

/// The share of each group's weight that leaves it. It is 1 for a group without any.
arma::vec conductances(const WeightedGraph& graph, const Groups& groups);

/// Whether some nodes have far fewer edges than is usual, which no neighbour graph has.
bool is_network(const arma::vec& edge_counts);

/// Factors for the rows and columns of a normalised graph, as if each node had the mean number of
/// edges more (Qin and Rohe, 2013). Counts, not weights, leave a dense kernel as it is.
arma::vec degree_damping(const arma::vec& edge_counts);

/// How to take a group that is small, but not tiny beside the clusters.
enum class SmallGroup : unsigned char { real, stray };

/// A graph without its strays: the isolated nodes, pairs, dangling chains and other groups that are
/// so small beside the clusters that they should not use one up. Its members number the nodes by
/// their place in `nodes()`.
class TrimmedGraph {
 public:
  TrimmedGraph(const WeightedGraph& whole, const NodeFacts& facts);

  [[nodiscard]] const WeightedGraph& graph() const { return graph_; }
  [[nodiscard]] const arma::uvec& nodes() const { return nodes_; }
  [[nodiscard]] const Copies& copies() const { return copies_; }
  [[nodiscard]] arma::uword distinct_points() const { return copies_.originals.n_elem; }

  /// Largest first. The copies of a point are in one.
  [[nodiscard]] Groups components() const { return with_copies_joined(graph_.components()); }

  /// The same without links so faint that an eigensolver cannot tell them from none.
  [[nodiscard]] Groups firm_components() const;

  [[nodiscard]] bool is_network() const;

  /// Among `group` alone. It is a network only if this is one, whatever edges the cut takes.
  [[nodiscard]] TrimmedGraph part(const arma::uvec& group) const;

  /// With `regularized`, under `degree_damping`.
  [[nodiscard]] SpectralEmbedding embed(arma::uword count, bool regularized = false,
                                        double residual = EmbeddingOptions{}.residual) const;

  /// Those of `groups` that are strays beside clusters of this size. A fragment is too small or too
  /// thin to count as a group.
  [[nodiscard]] Groups strays_among(const Groups& groups, double cluster_size,
                                    SmallGroup small_group_is) const;
  [[nodiscard]] Groups fragments_among(const Groups& groups, double cluster_size) const;

  /// Takes out `groups`, smallest first, while `kept` distinct points remain. Returns those that it
  /// took, with the numbers of the whole graph.
  Groups set_aside(Groups groups, arma::uword kept);

 private:
  [[nodiscard]] Groups with_copies_joined(Groups parts) const;
  [[nodiscard]] bool is_fragment(const arma::uvec& group, double cluster_size) const;

  WeightedGraph graph_;
  arma::uvec nodes_;
  Copies copies_;
  /// Of the input, since forging fills a graph in.
  arma::vec edge_counts_;
  double mean_edge_count_;
  bool has_distances_;
  bool may_be_network_ = !has_distances_;
};

}  // namespace gramsmith::detail

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>

namespace gramsmith {

/// A symmetric graph with nonnegative weights, dense, sparse or factored, as a learner sees it.
/// Copies share their weights.
class WeightedGraph {
 public:
  /// These take the symmetric part, and a negative weight as zero.
  WeightedGraph(arma::mat weights);
  WeightedGraph(const arma::sp_mat& weights);

  /// It stays factored, and `solver` iterates, if it is the product of a nonnegative factor, or has
  /// over 3,000 nodes and no negative weight.
  WeightedGraph(const FactoredGraph& weights);

  explicit WeightedGraph(detail::GraphMatrix weights);

  [[nodiscard]] arma::uword size() const { return loops_.n_elem; }

  /// The diagonal. Every member below works without it.
  [[nodiscard]] const arma::vec& loops() const { return loops_; }

  [[nodiscard]] arma::vec degrees() const;
  [[nodiscard]] arma::mat times(const arma::mat& block) const;

  /// `times`, for many products. A large sparse graph first orders its nodes for the cache.
  [[nodiscard]] std::function<arma::mat(const arma::mat&)> multiplier() const;

  /// Each node's number of neighbours. In a factored graph all nodes count as such.
  [[nodiscard]] arma::vec edge_counts() const;

  /// The nodes of each component, in ascending order.
  [[nodiscard]] std::vector<arma::uvec> components() const;

  /// The same, without the edges that weigh under `share` of the degree at both of their ends. A
  /// factored graph keeps all.
  [[nodiscard]] std::vector<arma::uvec> components_without_faint(double share) const;

  /// `nodes` must be ascending.
  [[nodiscard]] WeightedGraph subgraph(const arma::uvec& nodes) const;

  /// Factorises L + diag(excess), with L the Laplacian and `excess` nonnegative, and returns its
  /// solver. If that is singular and the columns given sum to zero, it finds one of the solutions.
  [[nodiscard]] std::function<arma::mat(const arma::mat&)> solver(const arma::vec& excess) const;

  /// The same for a sparse graph, if eliminating nodes of low degree leaves at most `most_left`.
  /// Else empty.
  [[nodiscard]] std::function<arma::mat(const arma::mat&)> quick_solver(
      const arma::vec& excess, arma::uword most_left) const;

  /// Whether the graph with its loops is BBᵀ for a nonnegative B, and if so, B.
  [[nodiscard]] bool is_product() const;
  [[nodiscard]] arma::mat factor() const;

  /// Whether it holds an n × n array.
  [[nodiscard]] bool is_dense() const { return weights_.is_dense(); }
  [[nodiscard]] arma::mat dense() const;
  [[nodiscard]] arma::sp_mat sparse() const;

  /// A sentence if the weights given were asymmetric or negative.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

 private:
  WeightedGraph(detail::GraphMatrix weights, arma::uvec nodes, arma::vec loops);

  template <class Matrix>
  void repair(Matrix& weights);

  detail::GraphMatrix weights_;
  /// The nodes of factored weights that this graph has.
  arma::uvec nodes_;
  arma::vec loops_;
  std::optional<std::string> warning_;
};

namespace detail {
/// Sets negative weights to zero. Returns a warning, unless they were at the level of rounding.
template <class Matrix>
std::optional<std::string> drop_negative_weights(Matrix& weights);
}  // namespace detail

}  // namespace gramsmith

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

namespace gramsmith {

/// A symmetric graph with nonnegative weights, dense or sparse, as a learner sees it. Copies share
/// their weights.
class WeightedGraph {
 public:
  /// These take the symmetric part, and throw `InputError` for a negative weight.
  WeightedGraph(arma::mat weights);
  WeightedGraph(const arma::sp_mat& weights);

  [[nodiscard]] arma::uword size() const { return loops_.n_elem; }

  /// The diagonal. Every member below works without it.
  [[nodiscard]] const arma::vec& loops() const { return loops_; }

  [[nodiscard]] arma::vec degrees() const { return times(arma::ones(size())); }
  [[nodiscard]] arma::mat times(const arma::mat& block) const;

  /// The nodes of each component, in ascending order.
  [[nodiscard]] std::vector<arma::uvec> components() const;

  /// `nodes` must be ascending.
  [[nodiscard]] WeightedGraph subgraph(const arma::uvec& nodes) const;

  /// Factorises L + diag(excess), with L the Laplacian and `excess` nonnegative, and returns its
  /// solver. If that is singular and the columns given sum to zero, it finds one of the solutions.
  [[nodiscard]] std::function<arma::mat(const arma::mat&)> solver(const arma::vec& excess) const;

  /// A sentence if the weights given were asymmetric.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

 private:
  WeightedGraph() = default;

  /// One of the two is set.
  std::shared_ptr<const arma::mat> dense_;
  std::shared_ptr<const arma::sp_mat> sparse_;
  arma::vec loops_;
  std::optional<std::string> warning_;
};

}  // namespace gramsmith

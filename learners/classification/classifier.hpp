#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>

namespace gramsmith {

/// From the known labels Y, one-hot with a row of zeros for an unknown one, to scores of that
/// shape.
using Propagation = std::function<arma::mat(const arma::mat& known)>;

/// A semi-supervised learner. `prepare` does the work that no label affects. It sees one connected
/// graph at a time, and its propagation sees at least two classes, each with a labelled node.
template <class L>
concept Learner =
    std::copy_constructible<L> && requires(const L& learner, const WeightedGraph& graph) {
      { learner.prepare(graph) } -> std::convertible_to<Propagation>;
    };

struct Classification {
  /// Known labels are kept. A point that no label reaches has none.
  Labels labels;
  /// A row for each point, and a column for each of `labels.class_names()`.
  arma::mat scores;
  /// The chosen class's share of a point's scores: 1 for a known label, 0 for an unreached point.
  /// Signed scores are first shifted so that their component's least is zero. It is not calibrated.
  arma::vec confidence;
  arma::uvec unreached;
  std::vector<std::string> warnings;
};

/// A learner on one graph, for any number of label sets. It works on each component apart, among
/// the classes labelled there, and prepares a component once, when it is first needed.
class Classifier {
 public:
  template <Learner L>
  Classifier(WeightedGraph graph, L learner)
      : graph_(std::move(graph)),
        components_(graph_.components()),
        prepare_([learner](const WeightedGraph& part) { return learner.prepare(part); }),
        prepared_(components_.size()) {}

  [[nodiscard]] Classification classify(const Labels& known);

 private:
  arma::mat propagate(std::size_t component, const arma::mat& known);

  WeightedGraph graph_;
  std::vector<arma::uvec> components_;
  std::function<Propagation(const WeightedGraph&)> prepare_;
  std::vector<Propagation> prepared_;
};

template <Learner L>
[[nodiscard]] Classification classify(WeightedGraph graph, const Labels& known, L learner) {
  return Classifier(std::move(graph), std::move(learner)).classify(known);
}

namespace detail {
/// One for each point, and at least one of them known.
void require_labels(const Labels& labels, arma::uword points);
}  // namespace detail

}  // namespace gramsmith

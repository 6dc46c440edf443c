#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>

namespace gramsmith {

struct AdaptiveGraph {
  arma::sp_mat graph;
  /// One for each scaling that was chosen. A `Predictor` places new points among them.
  std::vector<MappedPoints> views;
};

/// The default graph of `cluster` and `classify`: the mean, over `suitable_scalings`, of the
/// `EntropicAffinity` under `learn_metric`. With `cosine`, the graph of the whole rows makes up
/// half. It sees no labels.
struct AdaptiveAffinity {
  arma::uword neighbors = EntropicAffinity{}.neighbors;
  arma::uword dimensions = MetricOptions{}.dimensions;
  /// In place of `suitable_scalings`.
  std::optional<Scaling> scaling{};

  [[nodiscard]] AdaptiveGraph learn(const arma::mat& features) const;
  [[nodiscard]] AdaptiveGraph learn(const arma::sp_mat& features) const;
};

/// `cosine` for 100 columns or more that are nine tenths zeros. Otherwise `range`, and beside it
/// `given` if that differs and one or two columns do not dwarf the others.
std::vector<Scaling> suitable_scalings(const arma::mat& features);
std::vector<Scaling> suitable_scalings(const arma::sp_mat& features);

namespace detail {

/// `affinity.learn` for features whose `copies` are known. It adds to `views`.
template <class Matrix>
SearchedGraph adaptive_graph(const AdaptiveAffinity& affinity, const Matrix& features,
                             const Copies& copies, std::vector<MappedPoints>& views);

}  // namespace detail
}  // namespace gramsmith

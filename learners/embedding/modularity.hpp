#pragma once

#include <armadillo>

#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {

/// The two terms of Newman's modularity.
struct Modularity {
  /// The share of all weight that lies within the groups.
  double within = 1.0;
  /// What that share would be if edges joined their ends at random.
  double by_chance = 1.0;

  [[nodiscard]] double at(double resolution) const { return within - (resolution * by_chance); }
};

/// `leaving` are the groups' conductances.
inline Modularity modularity(const WeightedGraph& graph, const Groups& groups,
                             const arma::vec& leaving) {
  const arma::vec shares = arma::normalise(graph.degrees() + graph.loops(), 1);
  Modularity sums{0.0, 0.0};
  for (arma::uword group = 0; group < groups.size(); ++group) {
    const double share = arma::accu(shares(groups[group]));
    sums.within += share * (1.0 - leaving[group]);
    sums.by_chance += share * share;
  }
  return sums;
}

inline Modularity modularity(const WeightedGraph& graph, const Groups& groups) {
  return modularity(graph, groups, conductances(graph, groups));
}

}  // namespace gramsmith::detail

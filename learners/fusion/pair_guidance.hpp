#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith {

/// The pairs that `groups` go against. A point without a group is in a different one from all.
KnownPairs broken_pairs(const KnownPairs& pairs, const Labels& groups);

/// What the pairs add to `graph`. A `same` pair links the neighbourhoods of its points, and a
/// `different` one takes weight from the edges between them.
arma::sp_mat spread_pairs(const WeightedGraph& graph, const KnownPairs& pairs);

namespace detail {

/// Changes `graph` by a metric from the pairs, if there are `coordinates`, and by `spread_pairs`.
/// Returns what the cut needs, unless the pairs say nothing.
std::optional<PairFacts> guide_by_pairs(GraphMatrix& graph, const arma::mat& coordinates,
                                        const KnownPairs& given, arma::uword neighbors);

/// Symmetric, with each pair's weight, or else 1.
arma::sp_mat matrix_of_pairs(const std::vector<Pair>& pairs, arma::uword points,
                             const arma::vec& weights = {});

}  // namespace detail
}  // namespace gramsmith

#pragma once

#include <string>

#include <armadillo>

#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

// What becomes of the nodes that a cut left out. In `numbers`, k stands for no cluster.
namespace gramsmith::detail {

/// A node takes the cluster that its edges lead to, in the graph or else in its input. Failing
/// that, its component takes the cluster of the nearest point, if there are distances.
void attach_strays(const WeightedGraph& graph, const NodeFacts& facts, arma::uword k,
                   arma::uvec& numbers);

/// Those of `components` without a cluster join that of the first. Returns a warning.
std::string share_last_cluster(const Groups& components, arma::uword k, arma::uvec& numbers);

/// Gives the rows of `nodes`, which are zero, the direction of their cluster's mean row.
void place_at_centres(const arma::uvec& nodes, const arma::uvec& numbers, arma::mat& embedding);

/// Fills in the result's `clusters` and `unassigned`, and warns of the latter.
void number_clusters(arma::uvec numbers, arma::uword k, Clustering& result);

}  // namespace gramsmith::detail

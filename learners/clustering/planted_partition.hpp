#pragma once

#include <memory>

#include <armadillo>

#include <gramsmith/learners/embedding/weighted_graph.hpp>

// The degree-corrected planted partition (Karrer and Newman, 2011): nodes i and j share
// ω · dᵢdⱼ / Σd edges on average, with one rate ω within each cluster and one between all of them.
namespace gramsmith::detail {

/// The edges in units of their mean weight, if the graph is one that the model describes: most
/// pairs have no edge, and the degrees are uneven or the weights all equal. Else null.
std::shared_ptr<const arma::sp_mat> network_edges(const WeightedGraph& graph);

/// Moves nodes to where the model expects them, by mean-field EM from the given clusters. All k
/// stay in use. In `numbers`, k stands for no cluster.
void fit_planted_partition(const arma::sp_mat& edges, arma::uword k, arma::uvec& numbers);

}  // namespace gramsmith::detail

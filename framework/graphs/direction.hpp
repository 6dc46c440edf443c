#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>

// Between directed and undirected graphs.
namespace gramsmith {

/// (|Z| + |Z|ᵀ) / 2, which is what the learners take of a directed graph.
arma::mat undirected(const arma::mat& graph);
arma::sp_mat undirected(const arma::sp_mat& graph);

/// A random walk's steps: the weights without the loops, with each row scaled to sum to 1. A node
/// without edges stays where it is. Throws `InputError` for a negative weight.
arma::sp_mat transition_matrix(const arma::sp_mat& graph);
arma::mat transition_matrix(const arma::mat& graph);

namespace detail {

/// (Z + Zᵀ) / 2
GraphMatrix symmetric_part_of(const GraphMatrix& graph);

double squared_norm(const GraphMatrix& graph);

/// ‖A − B‖²
double squared_distance(const GraphMatrix& one, const GraphMatrix& other);

}  // namespace detail
}  // namespace gramsmith

#pragma once

#include <span>

#include <gramsmith/experiments/pipeline/input.hpp>

// The sparse matrices that a directed method takes in place of the graph.
namespace gramsmith::detail {

/// How many neighbours a point may link to.
arma::uword neighbor_count(const Settings& settings);

/// Keeps what the method takes of a view, whose `graph` was built with these `metrics`.
void add_list(const Dataset& data, std::span<const MappedPoints> metrics, const GraphMatrix& graph,
              const Settings& settings, Input& input);

/// Sets the method's matrix, once the graph of all views is built. `joint` is empty unless they
/// were fused.
void finish_lists(const arma::mat& joint, const Settings& settings, Input& input);

}  // namespace gramsmith::detail

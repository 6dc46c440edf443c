#pragma once

#include <armadillo>

namespace gramsmith::detail {

struct ComponentMap {
  /// Each node's component, numbered in order of first appearance.
  arma::uvec of_node;
  arma::uvec sizes;
};

/// Of a symmetric matrix whose nonzero entries are the edges.
ComponentMap connected_components(const arma::mat& graph);
ComponentMap connected_components(const arma::sp_mat& graph);

/// Zeroes the entries between different components.
void separate(const ComponentMap& components, arma::mat& graph);

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

namespace gramsmith::detail {

struct Components {
  /// Each node's component, numbered in order of first appearance.
  arma::uvec of_node;
  arma::uvec sizes;
};

/// Of a symmetric matrix whose nonzero entries are the edges.
Components connected_components(const arma::mat& graph);
Components connected_components(const arma::sp_mat& graph);

/// Zeroes the entries between different components.
void separate(const Components& components, arma::mat& graph);

}  // namespace gramsmith::detail

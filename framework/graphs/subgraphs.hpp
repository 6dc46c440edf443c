#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith::detail {

using Groups = std::vector<arma::uvec>;

/// The nodes with each number below `count`, ascending. Any other number means no group.
Groups groups_of(const arma::uvec& numbers, arma::uword count);

inline Groups groups_of(const Components& components) {
  return groups_of(components.of_node, components.sizes.n_elem);
}

/// The rows and columns of `nodes`, which are ascending.
arma::sp_mat sparse_subgraph(const arma::sp_mat& graph, const arma::uvec& nodes);

}  // namespace gramsmith::detail

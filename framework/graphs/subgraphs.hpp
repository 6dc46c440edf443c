#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith::detail {

/// The nodes of each component, in ascending order.
std::vector<arma::uvec> nodes_by_component(const Components& components);

/// The rows and columns of `nodes`, which are ascending.
arma::sp_mat sparse_subgraph(const arma::sp_mat& graph, const arma::uvec& nodes);

}  // namespace gramsmith::detail

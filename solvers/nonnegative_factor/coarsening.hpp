#pragma once

#include <cstdint>
#include <vector>

#include <armadillo>

namespace gramsmith::detail {

/// What merging a graph's nodes, level by level, gives the factor.
struct Coarsening {
  /// The nodes, such that every merged group is a run. Neighbours then share the cache.
  std::vector<std::uint32_t> order;
  /// Each node's group at the level that has as many groups as were wanted. Nearby groups have
  /// nearby numbers. The nodes of small components that were left over have that count.
  std::vector<std::uint32_t> group;
  /// Each node's total positive weight.
  arma::vec degrees;
};

/// Merges along the positive entries of `weight` times the symmetric `graph`, by average linkage.
/// It takes time in proportion to the edges. `groups` is at most the number of nodes.
Coarsening coarsen(const arma::sp_mat& graph, double weight, arma::uword groups);

}  // namespace gramsmith::detail

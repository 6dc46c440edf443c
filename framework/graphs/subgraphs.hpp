#pragma once

#include <numeric>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith::detail {

using Groups = std::vector<arma::uvec>;

/// The nodes with each number below `count`, ascending. Any other number means no group.
Groups groups_of(const arma::uvec& numbers, arma::uword count);

inline Groups groups_of(const ComponentMap& components) {
  return groups_of(components.of_node, components.sizes.n_elem);
}

/// The rows and columns of `nodes`, which are ascending.
arma::sp_mat sparse_subgraph(const arma::sp_mat& graph, const arma::uvec& nodes);

/// Disjoint sets of nodes.
class JoinedNodes {
 public:
  explicit JoinedNodes(arma::uword n) : parents_(n), sizes_(n, 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  arma::uword root(arma::uword node) {
    while (parents_[node] != node) {
      node = parents_[node] = parents_[parents_[node]];
    }
    return node;
  }

  arma::uword size_with(arma::uword node) { return sizes_[root(node)]; }

  void join(arma::uword one, arma::uword other) {
    const arma::uword kept = root(one);
    if (const arma::uword merged = root(other); merged != kept) {
      parents_[merged] = kept;
      sizes_[kept] += sizes_[merged];
    }
  }

 private:
  std::vector<arma::uword> parents_;
  std::vector<arma::uword> sizes_;
};

}  // namespace gramsmith::detail

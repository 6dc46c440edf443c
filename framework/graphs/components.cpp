#include <numeric>
#include <vector>

#include <gramsmith/framework/graphs/components.hpp>

namespace gramsmith::detail {
namespace {

/// `visit_neighbors(node, reach)` calls `reach` for each of the node's neighbours.
template <class VisitNeighbors>
ComponentMap search(arma::uword n, const VisitNeighbors& visit_neighbors) {
  const arma::uword unseen = n;
  arma::uvec of_node(n, arma::fill::none);
  of_node.fill(unseen);
  std::vector<arma::uword> sizes;
  std::vector<arma::uword> reached;
  const auto reach = [&](arma::uword node) {
    if (of_node[node] == unseen) {
      of_node[node] = sizes.size();
      reached.push_back(node);
    }
  };
  for (arma::uword root = 0; root < n; ++root) {
    reached.clear();
    reach(root);
    for (std::size_t next = 0; next < reached.size() && reached.size() < n; ++next) {
      visit_neighbors(reached[next], reach);
    }
    if (!reached.empty()) {
      sizes.push_back(reached.size());
    }
  }
  return {of_node, arma::uvec(sizes)};
}

}  // namespace

ComponentMap connected_components(const arma::mat& graph) {
  // Only the nodes that no edge has reached are looked at.
  std::vector<arma::uword> unreached(graph.n_rows);
  std::iota(unreached.begin(), unreached.end(), arma::uword{0});
  return search(graph.n_rows, [&](arma::uword node, const auto& reach) {
    std::erase_if(unreached, [&](arma::uword other) {
      const bool is_linked = graph.at(other, node) != 0.0;
      if (is_linked) {
        reach(other);
      }
      return is_linked;
    });
  });
}

ComponentMap connected_components(const arma::sp_mat& graph) {
  graph.sync();
  return search(graph.n_rows, [&](arma::uword node, const auto& reach) {
    for (arma::uword k = graph.col_ptrs[node]; k < graph.col_ptrs[node + 1]; ++k) {
      reach(graph.row_indices[k]);
    }
  });
}

void separate(const ComponentMap& components, arma::mat& graph) {
  if (components.sizes.n_elem < 2) {
    return;
  }
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    for (arma::uword i = 0; i < graph.n_rows; ++i) {
      if (components.of_node[i] != components.of_node[j]) {
        graph.at(i, j) = 0.0;
      }
    }
  }
}

}  // namespace gramsmith::detail

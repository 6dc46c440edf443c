#include <algorithm>

#include <gramsmith/framework/graphs/subgraphs.hpp>

namespace gramsmith::detail {

std::vector<arma::uvec> nodes_by_component(const Components& components) {
  const arma::uvec nodes = arma::stable_sort_index(components.of_node);
  std::vector<arma::uvec> members;
  members.reserve(components.sizes.n_elem);
  arma::uword first = 0;
  for (const arma::uword count : components.sizes) {
    members.emplace_back(nodes.subvec(first, first + count - 1));
    first += count;
  }
  return members;
}

arma::sp_mat sparse_subgraph(const arma::sp_mat& graph, const arma::uvec& nodes) {
  std::vector<arma::uword> rows;
  std::vector<double> values;
  arma::uvec starts(nodes.n_elem + 1);
  graph.sync();
  for (arma::uword j = 0; j < nodes.n_elem; ++j) {
    for (arma::uword k = graph.col_ptrs[nodes[j]]; k < graph.col_ptrs[nodes[j] + 1]; ++k) {
      const arma::uword row = graph.row_indices[k];
      const auto* found = std::ranges::lower_bound(nodes, row);
      if (found != nodes.end() && *found == row) {
        rows.push_back(static_cast<arma::uword>(found - nodes.begin()));
        values.push_back(graph.values[k]);
      }
    }
    starts[j + 1] = rows.size();
  }
  return {arma::uvec(rows), starts, arma::vec(values), nodes.n_elem, nodes.n_elem};
}

}  // namespace gramsmith::detail

#include <algorithm>

#include <gramsmith/framework/graphs/subgraphs.hpp>

namespace gramsmith::detail {

Groups groups_of(const arma::uvec& numbers, arma::uword count) {
  std::vector<std::vector<arma::uword>> members(count);
  for (arma::uword node = 0; node < numbers.n_elem; ++node) {
    if (numbers[node] < count) {
      members[numbers[node]].push_back(node);
    }
  }
  return {members.begin(), members.end()};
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

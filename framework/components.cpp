#include <vector>

#include <gramsmith/framework/components.hpp>

namespace gramsmith::detail {

Components connected_components(const arma::mat& graph) {
  const arma::uword n = graph.n_rows;
  const arma::uword unseen = n;
  arma::uvec of_node(n, arma::fill::none);
  of_node.fill(unseen);
  std::vector<arma::uword> sizes;
  std::vector<arma::uword> reached;
  for (arma::uword root = 0; root < n; ++root) {
    if (of_node[root] != unseen) {
      continue;
    }
    of_node[root] = sizes.size();
    reached.assign(1, root);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const double* edges = graph.colptr(reached[next]);
      for (arma::uword node = 0; node < n; ++node) {
        if (of_node[node] == unseen && edges[node] != 0.0) {
          of_node[node] = sizes.size();
          reached.push_back(node);
        }
      }
    }
    sizes.push_back(reached.size());
  }
  return {of_node, arma::uvec(sizes)};
}

}  // namespace gramsmith::detail

#include <algorithm>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {

arma::uword GraphMatrix::size() const {
  return factored() != nullptr ? factored()->size()
                               : visit_matrix([](const auto& matrix) { return matrix.n_rows; });
}

GraphMatrix GraphMatrix::to_dense() const {
  if (!is_sparse()) {
    return *this;
  }
  require_within_limit(size());
  require_memory(size(), 1.0);
  return GraphMatrix(arma::mat(sparse()));
}

ComponentMap connected_components(const GraphMatrix& graph) {
  return graph.visit([](const auto& form) { return connected_components(form); });
}

arma::uword count_nonzeros(const GraphMatrix& graph) {
  return graph.is_sparse() ? graph.sparse().n_nonzero
                           : graph.dense().n_elem -
                                 static_cast<arma::uword>(std::ranges::count(graph.dense(), 0.0));
}

}  // namespace gramsmith::detail

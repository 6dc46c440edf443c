#include <utility>

#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith {
namespace {

arma::mat mean_with_transpose(arma::mat graph) {
  detail::for_each_pair(graph.n_rows, [&](arma::uword i, arma::uword j) {
    graph.at(j, i) = graph.at(i, j) = (graph.at(i, j) + graph.at(j, i)) / 2;
  });
  return graph;
}

double sparse_squares_between(const arma::sp_mat& one, const arma::sp_mat& other) {
  one.sync();
  other.sync();
  arma::vec column(one.n_rows);
  double sum = 0.0;
  for (arma::uword j = 0; j < one.n_cols; ++j) {
    for (arma::uword k = one.col_ptrs[j]; k < one.col_ptrs[j + 1]; ++k) {
      column[one.row_indices[k]] = one.values[k];
    }
    for (arma::uword k = other.col_ptrs[j]; k < other.col_ptrs[j + 1]; ++k) {
      const double gap = std::exchange(column[other.row_indices[k]], 0.0) - other.values[k];
      sum += gap * gap;
    }
    for (arma::uword k = one.col_ptrs[j]; k < one.col_ptrs[j + 1]; ++k) {
      const double rest = std::exchange(column[one.row_indices[k]], 0.0);
      sum += rest * rest;
    }
  }
  return sum;
}

}  // namespace

arma::mat undirected(const arma::mat& graph) {
  detail::require_square(graph, "the graph");
  return mean_with_transpose(arma::abs(graph));
}

arma::sp_mat undirected(const arma::sp_mat& graph) {
  detail::require_square(graph, "the graph");
  return detail::symmetric_part(arma::abs(graph));
}

arma::sp_mat transition_matrix(const arma::sp_mat& graph) {
  detail::require_square(graph, "the graph");
  detail::require_nonnegative(graph, "for a random walk, the graph");
  arma::vec degrees(graph.n_rows);
  for (auto entry = graph.begin(); entry != graph.end(); ++entry) {
    degrees[entry.row()] += entry.row() == entry.col() ? 0.0 : *entry;
  }
  const arma::sp_mat steps = detail::sparse_by_columns(
      "scaling rows", arma::size(graph),
      [&](arma::uword j, std::vector<detail::ColumnEntry>& list) {
        for (arma::uword k = graph.col_ptrs[j]; k < graph.col_ptrs[j + 1]; ++k) {
          if (const arma::uword i = graph.row_indices[k]; i != j) {
            list.push_back({i, graph.values[k] / degrees[i]});
          }
        }
      });
  const arma::uvec alone = arma::find(degrees == 0.0);
  return steps + arma::sp_mat(arma::join_rows(alone, alone).t().eval(), arma::ones(alone.n_elem),
                              graph.n_rows, graph.n_cols);
}

arma::mat transition_matrix(const arma::mat& graph) {
  detail::require_square(graph, "the graph");
  return arma::mat(transition_matrix(arma::sp_mat(graph)));
}

detail::GraphMatrix detail::symmetric_part_of(const GraphMatrix& graph) {
  return graph.is_sparse() ? GraphMatrix(symmetric_part(graph.sparse()))
                           : GraphMatrix(mean_with_transpose(graph.dense()));
}

double detail::squared_norm(const GraphMatrix& graph) {
  if (!graph.is_sparse()) {
    return arma::dot(graph.dense(), graph.dense());
  }
  const arma::vec values = arma::nonzeros(graph.sparse());
  return arma::dot(values, values);
}

double detail::squared_distance(const GraphMatrix& one, const GraphMatrix& other) {
  if (one.is_sparse() && other.is_sparse()) {
    return sparse_squares_between(one.sparse(), other.sparse());
  }
  return squares_between(one.to_dense().dense(), other.to_dense().dense());
}

}  // namespace gramsmith

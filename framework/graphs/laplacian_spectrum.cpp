#include <algorithm>
#include <cmath>

#include <gramsmith/framework/graphs/laplacian_spectrum.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/lobpcg.hpp>
#include <gramsmith/framework/linalg/multigrid.hpp>

namespace gramsmith::detail {
namespace {

/// LAPACK is faster up to this many points, and this many for each vector.
constexpr arma::uword most_points_for_lapack = 150;
constexpr arma::uword points_for_each_vector = 20;

arma::mat dense_laplacian(const arma::mat& graph) {
  arma::mat matrix = -graph;
  matrix.diag() += arma::sum(graph).t();
  return matrix;
}

/// Of the `count` largest, with unit length.
arma::mat indicators_of(const ComponentMap& components, arma::uword count) {
  const arma::uvec largest = arma::stable_sort_index(components.sizes, "descend");
  arma::mat vectors(components.of_node.n_elem, count);
  for (arma::uword k = 0; k < count; ++k) {
    vectors.col(k) = arma::conv_to<arma::vec>::from(components.of_node == largest[k]);
  }
  return arma::normalise(vectors);
}

}  // namespace

arma::mat lowest_laplacian_vectors(const arma::mat& graph, arma::uword count) {
  arma::mat matrix = dense_laplacian(graph);
  arma::mat vectors(graph.n_rows, count);
  if (bottom_eigenvectors(lower(matrix), count, vectors.memptr())) {
    return vectors;
  }
  matrix = dense_laplacian(graph);
  decompose_in_place(matrix);
  return matrix.head_cols(count);
}

arma::mat lowest_laplacian_vectors(const GraphMatrix& graph, const ComponentMap& components,
                                   arma::uword count, const arma::mat& start, double accuracy) {
  const arma::uword n = graph.size();
  // With a negative weight, the components' indicators need not be the lowest.
  const bool nonnegative = graph.visit_matrix([](const auto& form) { return form.min() >= 0.0; });
  arma::mat known =
      indicators_of(components, nonnegative ? std::min(components.sizes.n_elem, count) : 0);
  if (known.n_cols == count) {
    return known;
  }
  if (n <= std::max(most_points_for_lapack, points_for_each_vector * count)) {
    return lowest_laplacian_vectors(graph.to_dense().dense(), count);
  }
  const GraphMatrix weights = graph.is_dense() && 20 * count_nonzeros(graph) < n * n
                                  ? GraphMatrix(arma::sp_mat(graph.dense()))
                                  : graph;
  const arma::vec degrees = weights.visit_matrix(
      [](const auto& form) { return arma::vec(arma::rowvec(arma::sum(form)).t()); });
  const BlockProduct times = [&](const arma::mat& block) -> arma::mat {
    return (block.each_col() % degrees) - (weights.is_sparse()
                                               ? symmetric_times(weights.sparse(), block)
                                               : arma::mat(weights.dense() * block));
  };
  BlockProduct precondition = [&](const arma::mat& block) -> arma::mat {
    return block.each_col() / (arma::abs(degrees) + (1e-3 * arma::mean(arma::abs(degrees))));
  };
  if (nonnegative && weights.is_sparse()) {
    precondition = laplacian_multigrid(weights.sparse());
  }
  return arma::join_rows(known, lowest_eigenvectors({times, precondition, known},
                                                    count - known.n_cols, start, accuracy));
}

}  // namespace gramsmith::detail

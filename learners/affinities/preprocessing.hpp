#pragma once

#include <concepts>

#include <armadillo>

#include <gramsmith/framework/graphs/factored_graph.hpp>

// Features have one row for each point.
namespace gramsmith {

/// Gives each column mean 0 and deviation 1, with n − 1 in the divisor. One that is
/// constant up to rounding becomes 0.
arma::mat standardize(const arma::mat& features);

/// Euclidean distances. Copies of a point are at distance 0 exactly.
arma::mat pairwise_distances(const arma::mat& features);
arma::mat pairwise_distances(const arma::sp_mat& features);

/// D^-1/2 A D^-1/2 for nonnegative A with row sums D. A node without edges keeps its zero row.
arma::mat normalize_symmetric(const arma::mat& graph);
template <std::same_as<arma::sp_mat> Sparse>
arma::sp_mat normalize_symmetric(const Sparse& graph);

/// Keeps the diagonal, and each edge that is among the `count` largest in size at either of its
/// ends. Of equal edges, those to earlier nodes win.
arma::sp_mat keep_strongest_edges(const arma::mat& graph, arma::uword count);
arma::sp_mat keep_strongest_edges(const FactoredGraph& graph, arma::uword count);
template <std::same_as<arma::sp_mat> Sparse>
arma::sp_mat keep_strongest_edges(const Sparse& graph, arma::uword count);

namespace detail {

/// Without cancellation.
double squared_distance_of_columns(const arma::mat& points, arma::uword i, arma::uword j);
double squared_distance_of_columns(const arma::sp_mat& points, arma::uword i, arma::uword j);

/// Points as columns, placed so that their inner products neither cancel in bulk nor overflow.
template <class Matrix>
struct ScaledPoints {
  Matrix columns;
  /// What their distances are to be multiplied by.
  double unit;

  [[nodiscard]] double squared_distance(arma::uword i, arma::uword j) const {
    return squared_distance_of_columns(columns, i, j);
  }
};

ScaledPoints<arma::mat> scaled_points(const arma::mat& features);
ScaledPoints<arma::sp_mat> scaled_points(const arma::sp_mat& features);

/// Each column's range, or 0 if its values differ only by rounding.
arma::rowvec real_ranges(const arma::mat& features);

/// 1/√d for each degree, and 0 for a node without one.
arma::vec inverse_roots(arma::vec degrees);

/// diag(scale) · graph · diag(scale).
arma::mat scaled_on_both_sides(arma::mat graph, const arma::vec& scale);
arma::sp_mat scaled_on_both_sides(const arma::sp_mat& graph, const arma::vec& scale);

/// Each stored entry becomes `change(row, column, value)`. Those that become zero are dropped.
template <class Change>
arma::sp_mat with_entries(const arma::sp_mat& matrix, const Change& change) {
  arma::sp_mat changed = matrix;
  // `transform` visits the entries in the iterator's order.
  changed.transform([&change, entry = matrix.begin()](double value) mutable {
    const double result = change(entry.row(), entry.col(), value);
    ++entry;
    return result;
  });
  return changed;
}

/// XXᵀ, without making X dense.
arma::mat inner_products(const arma::sp_mat& features);

/// The same with a few `points`, which are columns.
arma::mat inner_products(const arma::sp_mat& features, const arma::sp_mat& points);

}  // namespace detail

}  // namespace gramsmith

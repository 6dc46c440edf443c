#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith {
namespace {

/// A power of two scales without rounding.
template <class Matrix>
double unit_of(const Matrix& points) {
  const double largest = std::max(points.max(), -points.min());
  return largest > 0.0 ? std::exp2(std::floor(std::log2(largest))) : 1.0;
}

/// Turns the inner products of the columns of `points` into `unit` times their distances.
template <class Matrix>
arma::mat to_distances(arma::mat products, const Matrix& points, double unit) {
  const arma::vec lengths = products.diag();
  for (arma::uword j = 0; j < products.n_cols; ++j) {
    for (arma::uword i = j; i < products.n_rows; ++i) {
      double square = lengths[i] + lengths[j] - (2 * products.at(i, j));
      if (square < 1e-4 * (lengths[i] + lengths[j])) {  // Too many digits cancelled.
        square = arma::accu(arma::square(points.col(i) - points.col(j)));
      }
      products.at(i, j) = unit * std::sqrt(square);
    }
  }
  products = arma::symmatl(products);
  return products;
}

}  // namespace

arma::mat detail::inner_products(const arma::sp_mat& features) {
  const arma::sp_mat points = features.t();
  arma::mat products(features.n_rows, features.n_rows);
  for (auto own = points.begin(); own != points.end(); ++own) {
    for (arma::uword k = features.col_ptrs[own.row()]; k < features.col_ptrs[own.row() + 1]; ++k) {
      products.at(features.row_indices[k], own.col()) += *own * features.values[k];
    }
  }
  return products;
}

arma::mat standardize(const arma::mat& features) {
  detail::require_finite(features, "the feature matrix");
  arma::mat standard = features;
  standard.each_col([](arma::vec& column) {
    if (column.min() == column.max()) {
      column.zeros();
      return;
    }
    column -= arma::mean(column);
    column *= std::sqrt(static_cast<double>(column.n_elem - 1)) / arma::norm(column);
  });
  return standard;
}

arma::mat pairwise_distances(const arma::mat& features) {
  detail::require_within_limit(features.n_rows);
  detail::require_finite(features, "the feature matrix");
  // Centred and scaled, the points' inner products neither cancel in bulk nor overflow. The median
  // is not dragged off by an outlier.
  arma::mat points = (features.each_row() - arma::median(features)).t();
  const double unit = unit_of(points);
  points /= unit;
  return to_distances(points.t() * points, points, unit);
}

arma::mat pairwise_distances(const arma::sp_mat& features) {
  detail::require_within_limit(features.n_rows);
  detail::require_finite(features, "the feature matrix");
  const double unit = unit_of(features);
  const arma::sp_mat scaled = features / unit;
  return to_distances(detail::inner_products(scaled), arma::sp_mat(scaled.t()), unit);
}

arma::mat normalize_symmetric(const arma::mat& graph) {
  detail::require_square(graph, "the graph");
  detail::require_nonnegative(graph, "a graph that is normalised by its degrees");
  arma::vec scale = arma::sum(graph, 1);
  scale.transform([](double degree) { return degree > 0.0 ? 1.0 / std::sqrt(degree) : 0.0; });
  arma::mat normalized(arma::size(graph), arma::fill::none);
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    // The product of the scales comes first, so that symmetry survives rounding.
    normalized.col(j) = graph.col(j) % (scale * scale[j]);
  }
  return normalized;
}

arma::sp_mat keep_strongest_edges(const arma::mat& graph, arma::uword count) {
  detail::require_square(graph, "the graph");
  const arma::uword n = graph.n_rows;
  const arma::uword kept = std::min(count, n - 1);
  arma::umat places(2, n * (kept + 1));
  std::vector<arma::uword> others(n);
  for (arma::uword j = 0; j < n; ++j) {
    std::iota(others.begin(), others.end(), 0);
    const auto rank = [&](arma::uword i) {
      return std::tuple(i != j, -std::abs(graph.at(i, j)), i);
    };
    std::ranges::nth_element(others, others.begin() + static_cast<std::ptrdiff_t>(kept), {}, rank);
    for (arma::uword k = 0; k <= kept; ++k) {
      places.col((j * (kept + 1)) + k) = arma::uvec2{others[k], j};
    }
  }
  const arma::sp_mat chosen(places, arma::ones(places.n_cols), n, n);
  return arma::spones(chosen + chosen.t()) % graph;
}

}  // namespace gramsmith

#include <cmath>

#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith {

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
  // is not dragged off by an outlier, and a power of two scales without rounding.
  arma::mat points = (features.each_row() - arma::median(features)).t();
  const double largest = std::max(points.max(), -points.min());
  const double unit = largest > 0.0 ? std::exp2(std::floor(std::log2(largest))) : 1.0;
  points /= unit;

  arma::mat distances = points.t() * points;
  const arma::vec lengths = distances.diag();
  for (arma::uword j = 0; j < distances.n_cols; ++j) {
    for (arma::uword i = j; i < distances.n_rows; ++i) {
      double square = lengths[i] + lengths[j] - (2 * distances.at(i, j));
      if (square < 1e-4 * (lengths[i] + lengths[j])) {  // Too many digits cancelled.
        square = arma::accu(arma::square(points.col(i) - points.col(j)));
      }
      distances.at(i, j) = unit * std::sqrt(square);
    }
  }
  distances = arma::symmatl(distances);
  return distances;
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

}  // namespace gramsmith

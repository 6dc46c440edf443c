#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/graphs/largest_products.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith {
namespace {

constexpr arma::uword most_points_in_median = 10'000;

GRAMSMITH_VECTORIZED double sum_of_squared_differences(const double* one, const double* other,
                                                       arma::uword count) {
  double sum = 0.0;
#pragma omp simd reduction(+ : sum)
  for (arma::uword k = 0; k < count; ++k) {
    sum += (one[k] - other[k]) * (one[k] - other[k]);
  }
  return sum;
}

/// A power of two scales without rounding.
template <class Matrix>
double unit_of(const Matrix& points) {
  const double largest = std::max(points.max(), -points.min());
  return largest > 0.0 ? std::exp2(std::floor(std::log2(largest))) : 1.0;
}

/// Turns the inner products of `points` into their distances.
template <class Matrix>
arma::mat to_distances(arma::mat products, const detail::ScaledPoints<Matrix>& points) {
  const arma::vec lengths = products.diag();
  for (arma::uword j = 0; j < products.n_cols; ++j) {
    for (arma::uword i = j; i < products.n_rows; ++i) {
      double square = lengths[i] + lengths[j] - (2 * products.at(i, j));
      if (square < 1e-4 * (lengths[i] + lengths[j])) {  // Too many digits cancelled.
        square = points.squared_distance(i, j);
      }
      products.at(i, j) = points.unit * std::sqrt(square);
    }
  }
  products = arma::symmatl(products);
  return products;
}

/// Collects each node's loop and its strongest edges, as the columns of a matrix.
class StrongestEdges {
 public:
  StrongestEdges(arma::uword n, arma::uword count) : n_(n), count_(std::min(count, n)) {}

  void offer(arma::uword row, arma::uword column, double weight) {
    if (weight == 0.0) {
      return;
    }
    if (row == column) {
      keep(row, column, weight);
    } else {
      offered_.push_back({row, weight});
    }
  }

  /// After all of the column's offers.
  void choose(arma::uword column) {
    const std::size_t kept = std::min<std::size_t>(count_, offered_.size());
    std::ranges::partial_sort(
        offered_, offered_.begin() + static_cast<std::ptrdiff_t>(kept), {},
        [](const Offer& edge) { return std::pair(-std::abs(edge.weight), edge.row); });
    for (std::size_t k = 0; k < kept; ++k) {
      keep(offered_[k].row, column, offered_[k].weight);
    }
    offered_.clear();
  }

  void choose_from(arma::uword column, const arma::vec& weights) {
    for (arma::uword row = 0; row < n_; ++row) {
      offer(row, column, weights[row]);
    }
    choose(column);
  }

  [[nodiscard]] arma::sp_mat chosen() const {
    return {arma::umat(places_.data(), 2, weights_.size()), arma::vec(weights_), n_, n_};
  }

  /// 1 where either end chose the edge.
  [[nodiscard]] arma::sp_mat pattern() const {
    const arma::sp_mat marks = arma::spones(chosen());
    return arma::spones(marks + marks.t());
  }

 private:
  struct Offer {
    arma::uword row;
    double weight;
  };

  void keep(arma::uword row, arma::uword column, double weight) {
    places_.insert(places_.end(), {row, column});
    weights_.push_back(weight);
  }

  arma::uword n_;
  arma::uword count_;
  std::vector<Offer> offered_;
  std::vector<arma::uword> places_;
  std::vector<double> weights_;
};

constexpr std::string_view normalized_graph = "a graph that is normalised by its degrees";

}  // namespace

double detail::squared_distance_of_columns(const arma::mat& points, arma::uword i, arma::uword j) {
  return sum_of_squared_differences(points.colptr(i), points.colptr(j), points.n_rows);
}

double detail::squared_distance_of_columns(const arma::sp_mat& points, arma::uword i,
                                           arma::uword j) {
  arma::uword a = points.col_ptrs[i];
  arma::uword b = points.col_ptrs[j];
  const arma::uword a_end = points.col_ptrs[i + 1];
  const arma::uword b_end = points.col_ptrs[j + 1];
  double sum = 0.0;
  while (a < a_end || b < b_end) {
    const arma::uword a_row = a < a_end ? points.row_indices[a] : points.n_rows;
    const arma::uword b_row = b < b_end ? points.row_indices[b] : points.n_rows;
    const double difference =
        (a_row <= b_row ? points.values[a++] : 0.0) - (b_row <= a_row ? points.values[b++] : 0.0);
    sum += difference * difference;
  }
  return sum;
}

detail::ScaledPoints<arma::mat> detail::scaled_points(const arma::mat& features) {
  require_finite(features, "the feature matrix");
  // The median is not dragged off by an outlier.
  const arma::rowvec center = arma::median(features.rows(
      arma::conv_to<arma::uvec>::from(some_points(features.n_rows, most_points_in_median))));
  const double unit = unit_of(
      arma::mat(arma::join_cols(arma::min(features) - center, arma::max(features) - center)));
  arma::mat points(features.n_cols, features.n_rows, arma::fill::none);
  for_each_block("centring the points", features.n_rows, 512, [&](auto first, auto end) {
    points.cols(first, end - 1) =
        (features.rows(first, end - 1).eval().each_row() - center).t() / unit;
  });
  return {std::move(points), unit};
}

detail::ScaledPoints<arma::sp_mat> detail::scaled_points(const arma::sp_mat& features) {
  require_finite(features, "the feature matrix");
  const double unit = unit_of(features);
  return {features.t() / unit, unit};
}

arma::rowvec detail::real_ranges(const arma::mat& features) {
  constexpr double rounding = 1e-13;
  const arma::rowvec lowest = arma::min(features);
  const arma::rowvec highest = arma::max(features);
  arma::rowvec ranges = highest - lowest;
  ranges(arma::find(ranges <= rounding * arma::max(highest, -lowest))).zeros();
  return ranges;
}

arma::vec detail::inverse_roots(arma::vec degrees) {
  degrees.transform([](double degree) { return degree > 0.0 ? 1.0 / std::sqrt(degree) : 0.0; });
  return degrees;
}

arma::mat detail::scaled_on_both_sides(arma::mat graph, const arma::vec& scale) {
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    // The product of the scales comes first, so that symmetry survives rounding.
    graph.col(j) %= scale * scale[j];
  }
  return graph;
}

arma::sp_mat detail::scaled_on_both_sides(const arma::sp_mat& graph, const arma::vec& scale) {
  graph.sync();
  return sparse_by_columns(
      "scaling the graph", arma::size(graph), [&](arma::uword j, auto& entries) {
        for (arma::uword k = graph.col_ptrs[j]; k < graph.col_ptrs[j + 1]; ++k) {
          const arma::uword i = graph.row_indices[k];
          entries.push_back({i, graph.values[k] * (scale[i] * scale[j])});
        }
      });
}

arma::mat detail::inner_products(const arma::sp_mat& features) {
  return inner_products(features, features.t());
}

arma::mat detail::inner_products(const arma::sp_mat& features, const arma::sp_mat& points) {
  features.sync();
  arma::mat products(features.n_rows, points.n_cols);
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
    if (detail::real_ranges(column).is_zero()) {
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
  const auto points = detail::scaled_points(features);
  return to_distances(points.columns.t() * points.columns, points);
}

arma::mat pairwise_distances(const arma::sp_mat& features) {
  detail::require_within_limit(features.n_rows);
  const auto points = detail::scaled_points(features);
  return to_distances(detail::inner_products(points.columns.t()), points);
}

arma::mat normalize_symmetric(const arma::mat& graph) {
  detail::require_square(graph, "the graph");
  detail::require_nonnegative(graph, normalized_graph);
  return detail::scaled_on_both_sides(graph, detail::inverse_roots(arma::sum(graph, 1)));
}

template <std::same_as<arma::sp_mat> Sparse>
arma::sp_mat normalize_symmetric(const Sparse& graph) {
  detail::require_square(graph, "the graph");
  detail::require_nonnegative(graph, normalized_graph);
  return detail::scaled_on_both_sides(graph, detail::inverse_roots(detail::sums_of_rows(graph)));
}

arma::sp_mat keep_strongest_edges(const arma::mat& graph, arma::uword count) {
  detail::require_square(graph, "the graph");
  StrongestEdges edges(graph.n_rows, count);
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    edges.choose_from(j, graph.unsafe_col(j));
  }
  return edges.pattern() % graph;
}

arma::sp_mat keep_strongest_edges(const FactoredGraph& graph, arma::uword count) {
  StrongestEdges edges(graph.size(), count);
  if (detail::is_product(graph)) {
    const arma::vec loops = graph.diagonal();
    detail::for_largest_products(graph.factor(), count, [&](arma::uword node, const auto& largest) {
      edges.offer(node, node, loops[node]);
      for (const auto& [weight, other] : largest) {
        edges.offer(other, node, weight);
      }
      edges.choose(node);
    });
  } else {
    detail::for_each_column(
        graph, [&](arma::uword node, const arma::vec& column) { edges.choose_from(node, column); });
  }
  const arma::sp_mat chosen = edges.chosen();
  const arma::sp_mat mirrored = chosen.t();
  // The two ends of an edge may have rounded it differently.
  return arma::symmatl(chosen + (mirrored - mirrored % arma::spones(chosen)));
}

template <std::same_as<arma::sp_mat> Sparse>
arma::sp_mat keep_strongest_edges(const Sparse& graph, arma::uword count) {
  detail::require_square(graph, "the graph");
  graph.sync();
  StrongestEdges edges(graph.n_rows, count);
  for (arma::uword j = 0; j < graph.n_cols; ++j) {
    for (arma::uword k = graph.col_ptrs[j]; k < graph.col_ptrs[j + 1]; ++k) {
      edges.offer(graph.row_indices[k], j, graph.values[k]);
    }
    edges.choose(j);
  }
  return edges.pattern() % graph;
}

template arma::sp_mat normalize_symmetric(const arma::sp_mat&);
template arma::sp_mat keep_strongest_edges(const arma::sp_mat&, arma::uword);

}  // namespace gramsmith

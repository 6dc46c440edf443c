#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>
#include <gramsmith/learners/affinities/discrete_columns.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>

namespace gramsmith {
namespace {

constexpr int most_subspace_steps = 50;

bool has_few_entries(arma::uword entries, const arma::SizeMat& size) {
  return size.n_cols >= 100 && 10 * entries <= size.n_rows * size.n_cols;
}

/// One far value would otherwise set its column's range, and the first principal axis.
void fit_fences(Metric& metric, const arma::mat& features) {
  const arma::uword n = features.n_rows;
  const arma::uword outer = detail::outer_count(n);
  metric.lowest = arma::min(features);
  metric.highest = arma::max(features);
  for (arma::uword column = 0; column < features.n_cols; ++column) {
    const arma::vec sorted = arma::sort(features.col(column));
    const double low = sorted[outer];
    const double high = sorted[n - 1 - outer];
    if (high > low) {
      metric.lowest[column] = low - (high - low);
      metric.highest[column] = high + (high - low);
    }
  }
}

/// Of `points` less `mean`, by subspace iteration on a block twice as wide as is wanted.
template <class Matrix>
arma::mat principal_axes(const Matrix& points, const arma::rowvec& mean, arma::uword most) {
  const arma::uword wanted = std::min(most, points.n_cols);
  const arma::uword width = std::min(2 * wanted, points.n_cols);
  detail::require_bytes(
      4.0 * sizeof(double) * static_cast<double>(width * (points.n_cols + points.n_rows)),
      detail::concat("the principal axes of ", points.n_cols, " features"));
  arma::mat span = detail::seeded_block(points.n_cols, width);
  double captured = 0.0;
  for (int step = 0;; ++step) {
    arma::mat basis;
    arma::mat triangle;
    arma::qr_econ(basis, triangle, span);
    arma::mat scores = points * basis;
    scores.each_row() -= mean * basis;
    arma::mat rotation = scores.t() * scores;
    const arma::vec variances = detail::decompose_in_place(rotation);
    const double before = std::exchange(captured, arma::accu(variances.tail(wanted)));
    if (width == points.n_cols || step == most_subspace_steps ||
        captured - before <= 1e-8 * captured) {
      const arma::uword real = arma::accu(variances > 1e-14 * variances.max());
      return basis * arma::fliplr(rotation.tail_cols(std::clamp<arma::uword>(real, 1, wanted)));
    }
    // The scores sum to zero, so the mean drops out of this product.
    span = arma::mat(scores.t() * points).t();
  }
}

/// Hashed features leave most of their columns empty, and those need no place in the iteration.
arma::mat sparse_principal_axes(const arma::sp_mat& points, const arma::rowvec& mean,
                                arma::uword most) {
  const arma::uvec used = arma::find(arma::rowvec(arma::sum(arma::spones(points))));
  if (used.is_empty()) {
    return arma::eye(points.n_cols, 1);
  }
  const arma::mat found = principal_axes(
      arma::sp_mat(points * detail::identity_columns(used, points.n_cols)), mean.cols(used), most);
  detail::require_bytes(3.0 * sizeof(double) * static_cast<double>(points.n_cols * found.n_cols),
                        detail::concat("a metric of ", points.n_cols, " features"));
  arma::mat axes(points.n_cols, found.n_cols);
  axes.rows(used) = found;
  return axes;
}

/// In its own unit, a yes or no written as 0 and a million would leave no digits for the rest.
void narrow_discrete_columns(Metric& metric, const arma::mat& features) {
  const arma::mat points = metric.map(features);
  const arma::rowvec ranges = arma::range(points);
  const arma::uvec by_range = arma::stable_sort_index(ranges, "descend");
  const auto* widest = std::ranges::find_if_not(
      by_range, [&](arma::uword column) { return detail::has_few_levels(points.col(column)); });
  for (const auto* wider = by_range.begin(); widest != by_range.end() && wider != widest; ++wider) {
    metric.scale[*wider] *= ranges[*widest] / ranges[*wider];
  }
}

void require_dimensions(const MetricOptions& options) {
  if (options.dimensions == 0) {
    detail::reject("a metric needs at least one dimension");
  }
}

template <class Matrix>
bool learns_as_sparse(const Matrix& features, const MetricOptions& options) {
  detail::require_finite(features, "the feature matrix");
  require_dimensions(options);
  return (options.scaling == Scaling::cosine || options.scaling == Scaling::given) &&
         detail::is_mostly_zero(features);
}

Metric learn_from_dense(const arma::mat& features, const MetricOptions& options) {
  const bool has_codes = options.scaling != Scaling::cosine;
  return detail::learn_dense_metric(
      features, has_codes ? detail::find_missing_codes(features) : std::vector<MissingCode>(),
      options);
}

Metric learn_from_sparse(const arma::sp_mat& features, const MetricOptions& options) {
  Metric metric{options.scaling};
  arma::sp_mat points = features;
  if (options.scaling == Scaling::cosine) {
    metric.weights = detail::term_weights(features);
    points = detail::unit_rows(features, metric.weights);
  }
  const double largest = std::max(points.max(), -points.min());
  const double scale = std::isnormal(largest) ? 1.0 / largest : 1.0;
  metric.center = arma::rowvec(arma::sum(points)) / static_cast<double>(points.n_rows);
  metric.scale = arma::rowvec(points.n_cols, arma::fill::value(scale));
  points *= scale;
  metric.axes = sparse_principal_axes(points, metric.center * scale, options.dimensions);
  detail::whiten_neighbors(metric, metric.map(features), options.rounds);
  return metric;
}

}  // namespace

Metric learn_metric(const arma::mat& features, const MetricOptions& options) {
  return learns_as_sparse(features, options) ? learn_from_sparse(arma::sp_mat(features), options)
                                             : learn_from_dense(features, options);
}

Metric learn_metric(const arma::sp_mat& features, const MetricOptions& options) {
  return learns_as_sparse(features, options)
             ? learn_from_sparse(features, options)
             : learn_from_dense(detail::dense_features(features), options);
}

Metric detail::learn_dense_metric(const arma::mat& features, std::vector<MissingCode> codes,
                                  const MetricOptions& options) {
  require_dimensions(options);
  Metric metric{options.scaling};
  if (options.scaling != Scaling::cosine) {
    metric.codes = std::move(codes);
    fit_fences(metric, fill_missing(metric.codes, features));
  }
  fit_scaling(metric, features);
  if (options.scaling == Scaling::given) {
    narrow_discrete_columns(metric, features);
  }
  const arma::mat points = metric.map(features);
  metric.axes = principal_axes(points, arma::rowvec(points.n_cols), options.dimensions);
  StepLimits limits(points, metric.axes);
  whiten_neighbors(metric, points * metric.axes, options.rounds, &limits);
  return metric;
}

bool detail::is_mostly_zero(const arma::mat& features) {
  return has_few_entries(arma::accu(features != 0.0), arma::size(features));
}

bool detail::is_mostly_zero(const arma::sp_mat& features) {
  return has_few_entries(features.n_nonzero, arma::size(features));
}

}  // namespace gramsmith

#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/discrete_columns.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>
#include <gramsmith/learners/affinities/principal_axes.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>

namespace gramsmith {
namespace {

/// More than for dense features, since most words are rare.
constexpr arma::uword most_sparse_metric_points = 30'000;

constexpr std::string_view metric_step = "learning the metric";

bool has_few_entries(arma::uword entries, const arma::SizeMat& size) {
  return size.n_cols >= 100 && 10 * entries <= size.n_rows * size.n_cols;
}

/// One far value would otherwise set its column's range, and the first principal axis.
void fit_fences(Metric& metric, const arma::mat& features) {
  const arma::uword n = features.n_rows;
  const arma::uword outer = detail::outer_count(n);
  metric.lowest = arma::min(features);
  metric.highest = arma::max(features);
  detail::for_each_block("finding outliers", features.n_cols, 8, [&](auto first, auto end) {
    for (arma::uword column = first; column < end; ++column) {
      arma::vec ranked = features.col(column);
      std::ranges::nth_element(ranked, ranked.begin() + outer);
      const double low = ranked[outer];
      std::ranges::nth_element(ranked, ranked.end() - 1 - outer);
      if (const double high = ranked[n - 1 - outer]; high > low) {
        metric.lowest[column] = low - (high - low);
        metric.highest[column] = high + (high - low);
      }
    }
  });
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
      detail::metric_sample(features),
      has_codes ? detail::find_missing_codes(features) : std::vector<MissingCode>(), options);
}

Metric learn_from_sparse(const arma::sp_mat& features, const MetricOptions& options) {
  detail::LongStep step(metric_step);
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
  step.advance(0);
  metric.axes = detail::principal_axes(detail::metric_sample(points, most_sparse_metric_points),
                                       options.dimensions);
  detail::whiten_neighbors(metric,
                           metric.map(detail::metric_sample(features, detail::most_metric_points)),
                           options.rounds);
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
  const LongStep step(metric_step);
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
  metric.axes = principal_axes(points, options.dimensions);
  StepLimits limits(points, metric.axes);
  whiten_neighbors(metric, product_in_blocks(points, Form::plain, metric.axes), options.rounds,
                   &limits);
  return metric;
}

bool detail::is_mostly_zero(const arma::mat& features) {
  return has_few_entries(arma::accu(features != 0.0), arma::size(features));
}

bool detail::is_mostly_zero(const arma::sp_mat& features) {
  return has_few_entries(features.n_nonzero, arma::size(features));
}

}  // namespace gramsmith

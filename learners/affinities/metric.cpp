#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/metric.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>

namespace gramsmith {
namespace {

constexpr arma::uword rows_mapped_at_once = 256;

template <class Matrix>
void require_mappable(const Metric& metric, const Matrix& features) {
  detail::check_metric(metric);
  detail::require_finite(features, "the feature matrix");
  if (features.n_cols != metric.center.n_elem) {
    detail::reject("the points have ", features.n_cols, " features, but the metric is for ",
                   metric.center.n_elem);
  }
}

/// The steps before the centring.
arma::mat bounded_rows(const Metric& metric, arma::mat features) {
  features = detail::fill_missing(metric.codes, std::move(features));
  if (!metric.weights.is_empty()) {
    features.each_row() %= metric.weights;
  }
  if (metric.scaling == Scaling::cosine) {
    features = detail::shorten_rows(std::move(features), 1.0);
  }
  for (arma::uword column = 0; column < metric.lowest.n_elem; ++column) {
    features.col(column).clamp(metric.lowest[column], metric.highest[column]);
  }
  return features;
}

}  // namespace

std::string_view to_string(Scaling scaling) {
  constexpr std::array<std::string_view, 4> names{"given", "range", "deviation", "cosine"};
  return names.at(static_cast<std::size_t>(scaling));
}

arma::mat Metric::map(const arma::mat& features) const {
  require_mappable(*this, features);
  arma::mat mapped(features.n_rows, axes.is_empty() ? features.n_cols : axes.n_cols,
                   arma::fill::none);
  detail::for_each_block(
      "mapping the points", features.n_rows, rows_mapped_at_once, [&](auto first, auto end) {
        arma::mat points = bounded_rows(*this, features.rows(first, end - 1));
        points.each_row() -= center;
        points.each_row() %= scale;
        mapped.rows(first, end - 1) =
            detail::shorten_rows(axes.is_empty() ? std::move(points) : points * axes, power);
      });
  return mapped;
}

arma::mat Metric::map(const arma::sp_mat& features) const {
  require_mappable(*this, features);
  if (axes.is_empty() || !lowest.is_empty() || !codes.empty()) {
    return map(detail::dense_features(features));
  }
  const arma::mat by_feature = (axes.each_col() % scale.t()).t();
  const arma::vec origin = arma::sum(by_feature.each_row() % center, 1);
  arma::mat points = detail::product_in_blocks(
      by_feature,
      arma::sp_mat(
          (scaling == Scaling::cosine ? detail::unit_rows(features, weights) : features).t()));
  points.each_col() -= origin;
  return detail::shorten_rows(points.t(), power);
}

Metric plain_metric(const arma::mat& features, Scaling scaling) {
  detail::require_finite(features, "the feature matrix");
  Metric metric{scaling};
  detail::fit_scaling(metric, features);
  return metric;
}

void detail::fit_scaling(Metric& metric, const arma::mat& features) {
  const arma::mat points = bounded_rows(metric, features);
  metric.center = arma::mean(points);
  const arma::rowvec ranges = real_ranges(points);
  arma::rowvec spreads = ranges;
  if (metric.scaling == Scaling::deviation) {
    for (const arma::uword column : arma::uvec(arma::find(ranges))) {
      spreads[column] *=
          arma::stddev((points.col(column) - metric.center[column]) / ranges[column]);
    }
  } else if (metric.scaling != Scaling::range) {
    // One unit for all changes no ratio of distances, and keeps their squares finite.
    spreads(arma::find(ranges > 0.0 || arma::range(points) == 0.0)).fill(ranges.max());
  }
  spreads.transform([](double spread) { return std::isnormal(spread) ? 1.0 / spread : 0.0; });
  metric.scale = std::move(spreads);
}

void detail::check_metric(const Metric& metric) {
  const arma::uword columns = metric.center.n_elem;
  const bool sized = metric.scale.n_elem == columns &&
                     (metric.axes.is_empty() || metric.axes.n_rows == columns) &&
                     metric.lowest.n_elem == metric.highest.n_elem &&
                     (metric.lowest.is_empty() || metric.lowest.n_elem == columns) &&
                     (metric.weights.is_empty() || metric.weights.n_elem == columns);
  check_codes(metric.codes, columns);
  if (!sized) {
    reject("the parts of the metric are for different numbers of features");
  }
  const bool valid = arma::all(metric.lowest <= metric.highest) && metric.center.is_finite() &&
                     metric.scale.is_finite() && metric.axes.is_finite() &&
                     metric.weights.is_finite() && metric.power >= 0.0 && metric.power <= 1.0;
  if (!valid) {
    reject("a metric needs finite numbers, bounds in order, and a power from 0 to 1");
  }
}

arma::mat detail::dense_features(const arma::sp_mat& features) {
  require_bytes(4.0 * sizeof(double) * static_cast<double>(features.n_elem),
                concat("a dense copy of ", features.n_rows, " by ", features.n_cols, " features"));
  return arma::mat(features);
}

arma::mat detail::shorten_rows(arma::mat rows, double power) {
  for (arma::uword row = 0; power > 0.0 && row < rows.n_rows; ++row) {
    if (const double length = arma::norm(rows.row(row)); length > 0.0) {
      rows.row(row) /= std::pow(length, power);
    }
  }
  return rows;
}

}  // namespace gramsmith

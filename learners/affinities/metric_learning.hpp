#pragma once

#include <armadillo>

#include <gramsmith/learners/affinities/metric.hpp>

namespace gramsmith {

struct MetricOptions {
  Scaling scaling = Scaling::range;
  /// The most principal components to keep.
  arma::uword dimensions = 40;
  /// How often to find neighbours and whiten their differences.
  arma::uword rounds = 3;
};

/// Learns, without labels, a metric in which near points are more alike: see docs/defaults.md. It
/// fills in codes for missing values, clamps far outliers, scales, and keeps the principal
/// components. Then it shrinks the directions in which neighbours differ most and, in many
/// dimensions, evens out the points' lengths.
Metric learn_metric(const arma::mat& features, const MetricOptions& options = {});
Metric learn_metric(const arma::sp_mat& features, const MetricOptions& options = {});

namespace detail {
/// `learn_metric` for the `metric_sample` of finite features that are not mostly zero, and whose
/// codes are known.
Metric learn_dense_metric(const arma::mat& features, std::vector<MissingCode> codes,
                          const MetricOptions& options);

/// Wide, and nine tenths zeros: counts and tf-idf, whichever way they are stored.
bool is_mostly_zero(const arma::mat& features);
bool is_mostly_zero(const arma::sp_mat& features);
}  // namespace detail

}  // namespace gramsmith

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>

namespace gramsmith {
namespace {

constexpr double least_effective_columns = 3.0;
constexpr double widest_range_ratio = 10.0;

/// Where one or two columns dwarf the others, the units are more likely an accident than a choice.
bool has_comparable_units(const arma::mat& features) {
  std::vector<double> ranges;
  features.each_col([&](const arma::vec& column) {
    // The range of a yes or no says nothing about units.
    if (arma::any(column > column.min() && column < column.max())) {
      ranges.push_back(arma::range(column));
    }
  });
  const arma::vec measured(ranges);
  return (!measured.is_empty() && measured.max() <= widest_range_ratio * arma::median(measured)) ||
         detail::effective_count(arma::var(features / arma::range(features).max()).t()) >=
             least_effective_columns;
}

std::vector<Scaling> scalings_for(const arma::mat& filled) {
  const arma::vec ranges = arma::nonzeros(detail::real_ranges(filled));
  if (ranges.is_empty() || ranges.min() >= (1 - 1e-9) * ranges.max() ||
      !has_comparable_units(filled)) {
    return {Scaling::range};
  }
  return {Scaling::range, Scaling::given};
}

/// One for each suitable scaling. They share one search for missing codes.
std::vector<Metric> dense_metrics(const arma::mat& features, arma::uword dimensions) {
  const std::vector<MissingCode> codes = detail::find_missing_codes(features);
  std::vector<Metric> metrics;
  for (const Scaling scaling : scalings_for(detail::fill_missing(codes, features))) {
    metrics.push_back(detail::learn_dense_metric(features, codes, {scaling, dimensions}));
  }
  return metrics;
}

template <class Matrix>
std::vector<Metric> metrics_for(const AdaptiveAffinity& affinity, const Matrix& features) {
  if (affinity.scaling || detail::is_mostly_zero(features)) {
    return {
        learn_metric(features, {affinity.scaling.value_or(Scaling::cosine), affinity.dimensions})};
  }
  return dense_metrics(detail::dense_features(features), affinity.dimensions);
}

template <class Matrix>
AdaptiveGraph learn_adaptively(const AdaptiveAffinity& affinity, const Matrix& features) {
  detail::require_finite(features, "the feature matrix");
  detail::require_within_sparse_limit(features.n_rows);
  detail::require_neighbors(affinity.neighbors);
  const detail::Copies copies = detail::copies_among_rows(features);
  const Matrix distinct = detail::without_copies(features, copies);
  AdaptiveGraph learned;
  arma::sp_mat choices(distinct.n_rows, distinct.n_rows);
  for (Metric& metric : metrics_for(affinity, distinct)) {
    const arma::mat coordinates = metric.map(distinct);
    choices += detail::entropic_choices(coordinates, affinity.neighbors);
    learned.views.push_back({std::move(metric), coordinates.rows(copies.place)});
  }
  choices /= static_cast<double>(learned.views.size());
  // Principal components miss the rare words that tell small topics apart.
  if (const Metric& metric = learned.views.front().metric; metric.scaling == Scaling::cosine) {
    choices = (choices +
               detail::entropic_choices(detail::unit_rows(arma::sp_mat(distinct), metric.weights),
                                        affinity.neighbors)) /
              2;
  }
  learned.graph = detail::graph_with_copies(choices, copies);
  return learned;
}

}  // namespace

AdaptiveGraph AdaptiveAffinity::learn(const arma::mat& features) const {
  return learn_adaptively(*this, features);
}

AdaptiveGraph AdaptiveAffinity::learn(const arma::sp_mat& features) const {
  return learn_adaptively(*this, features);
}

std::vector<Scaling> suitable_scalings(const arma::mat& features) {
  detail::require_finite(features, "the feature matrix");
  if (detail::is_mostly_zero(features)) {
    return {Scaling::cosine};
  }
  return scalings_for(detail::fill_missing(detail::find_missing_codes(features), features));
}

std::vector<Scaling> suitable_scalings(const arma::sp_mat& features) {
  return detail::is_mostly_zero(features) ? std::vector{Scaling::cosine}
                                          : suitable_scalings(detail::dense_features(features));
}

}  // namespace gramsmith

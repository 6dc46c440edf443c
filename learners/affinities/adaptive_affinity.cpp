#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/affinities/term_weights.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>

namespace gramsmith {
namespace {

constexpr double least_effective_columns = 3.0;
constexpr double widest_range_ratio = 10.0;
constexpr arma::uword compared_neighbors = 10;
/// Two metrics are taken as one if they share this many of the neighbours in their sample.
constexpr double least_common_neighbors = 0.8;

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

/// Each point's nearest, ascending, under `metric`.
detail::Neighborhoods neighbors_under(const Metric& metric, const arma::mat& features) {
  return detail::neighbors_by_features(metric.map(features),
                                       {compared_neighbors, compared_neighbors});
}

bool find_same_neighbors(const Metric& one, const Metric& other, const arma::mat& sample) {
  const detail::LongStep step("comparing the metrics");
  const detail::Neighborhoods first = neighbors_under(one, sample);
  const detail::Neighborhoods second = neighbors_under(other, sample);
  const auto of_point = [](const detail::Neighborhoods& found, arma::uword point) {
    return std::span(found.neighbors)
        .subspan(found.starts[point], found.starts[point + 1] - found.starts[point]);
  };
  std::vector<arma::uword> common;
  for (arma::uword point = 0; point < sample.n_rows; ++point) {
    std::ranges::set_intersection(of_point(first, point), of_point(second, point),
                                  std::back_inserter(common));
  }
  // Each point is among its own neighbours.
  return static_cast<double>(common.size() - sample.n_rows) >=
         least_common_neighbors * static_cast<double>(first.neighbors.size() - sample.n_rows);
}

/// One for each suitable scaling. They share one search for missing codes. For many points, a
/// second metric that would add little to the graph is not worth its search.
std::vector<Metric> dense_metrics(const arma::mat& features, arma::uword dimensions) {
  const std::vector<MissingCode> codes = detail::find_missing_codes(features);
  const arma::mat sample = detail::metric_sample(features);
  std::vector<Metric> metrics;
  for (const Scaling scaling : scalings_for(detail::fill_missing(codes, sample))) {
    metrics.push_back(detail::learn_dense_metric(sample, codes, {scaling, dimensions}));
  }
  if (features.n_rows > detail::SearchEffort{}.most_exact && metrics.size() > 1 &&
      find_same_neighbors(metrics.front(), metrics.back(), sample)) {
    metrics.pop_back();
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

/// The graph is a mean of two parts at most.
void add_half(detail::SearchedGraph more, detail::SearchedGraph& choices) {
  choices.graph = choices.graph.is_empty()
                      ? std::move(more.graph)
                      : detail::weighted_sum(0.5, choices.graph, 0.5, more.graph);
  choices.recall = detail::least_recall(choices.recall, more.recall);
}

template <class Matrix>
AdaptiveGraph learn_with_views(const AdaptiveAffinity& affinity, const Matrix& features) {
  AdaptiveGraph learned;
  learned.graph =
      detail::adaptive_graph(affinity, features, detail::copies_among_rows(features), learned.views)
          .graph;
  return learned;
}

}  // namespace

template <class Matrix>
detail::SearchedGraph detail::adaptive_graph(const AdaptiveAffinity& affinity,
                                             const Matrix& features, const Copies& copies,
                                             std::vector<MappedPoints>& views) {
  require_finite(features, "the feature matrix");
  require_within_sparse_limit(features.n_rows);
  require_room_for_graph(features.n_rows, entropic_reach(affinity.neighbors, features.n_rows));
  Matrix originals = copies.none() ? Matrix() : rows_at(features, copies.originals);
  const Matrix& distinct = copies.none() ? features : originals;
  SearchedGraph choices;
  for (Metric& metric : metrics_for(affinity, distinct)) {
    arma::mat coordinates = metric.map(distinct);
    add_half(entropic_choices(coordinates, affinity.neighbors), choices);
    // Principal components miss the rare words that tell small topics apart.
    if (metric.scaling == Scaling::cosine) {
      add_half(
          entropic_choices(unit_rows(arma::sp_mat(distinct), metric.weights), affinity.neighbors),
          choices);
    }
    views.push_back({std::move(metric),
                     copies.none() ? std::move(coordinates) : rows_at(coordinates, copies.place)});
  }
  originals.reset();
  return {graph_with_copies(std::move(choices.graph), copies), choices.recall};
}

template detail::SearchedGraph detail::adaptive_graph(const AdaptiveAffinity&, const arma::mat&,
                                                      const Copies&, std::vector<MappedPoints>&);
template detail::SearchedGraph detail::adaptive_graph(const AdaptiveAffinity&, const arma::sp_mat&,
                                                      const Copies&, std::vector<MappedPoints>&);

AdaptiveGraph AdaptiveAffinity::learn(const arma::mat& features) const {
  return learn_with_views(*this, features);
}

AdaptiveGraph AdaptiveAffinity::learn(const arma::sp_mat& features) const {
  return learn_with_views(*this, features);
}

std::vector<Scaling> suitable_scalings(const arma::mat& features) {
  detail::require_finite(features, "the feature matrix");
  if (detail::is_mostly_zero(features)) {
    return {Scaling::cosine};
  }
  return scalings_for(
      detail::fill_missing(detail::find_missing_codes(features), detail::metric_sample(features)));
}

std::vector<Scaling> suitable_scalings(const arma::sp_mat& features) {
  return detail::is_mostly_zero(features) ? std::vector{Scaling::cosine}
                                          : suitable_scalings(detail::dense_features(features));
}

}  // namespace gramsmith

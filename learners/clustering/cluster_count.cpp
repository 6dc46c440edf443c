#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>
#include <gramsmith/learners/embedding/clouds.hpp>

namespace gramsmith {
namespace {

/// Eigenvalues below this all mean a cluster that is as good as cut off.
constexpr double faint_eigenvalue = 1e-3;
/// Below this, they mean a component.
constexpr double zero_eigenvalue = 1e-6;
/// Modularity splits a neighbour graph ever further as it gets more points. So past this many, the
/// resolution falls with their root. Chosen on 30 sets of features with 150 to 7,500 points.
constexpr double points_at_full_resolution = 200.0;
constexpr double least_resolution = 0.1;
/// Of the resolution at which a cloud would be split.
constexpr double margin_to_split = 0.7;

/// That of `usual` which is nearest to the resolutions at which k clusters are best.
double resolution_for(arma::uword k, const std::vector<detail::Modularity>& cuts, double usual) {
  double lowest = 0.0;
  double highest = arma::datum::inf;
  for (arma::uword other = 1; other < cuts.size(); ++other) {
    const double finer_by = cuts[k].by_chance - cuts[other].by_chance;
    const double lost = cuts[k].within - cuts[other].within;
    if (other > k && finer_by > 0.0 && lost > 0.0) {
      highest = std::min(highest, margin_to_split * lost / finer_by);
    } else if (other < k && finer_by < 0.0) {
      lowest = std::max(lowest, lost / finer_by / margin_to_split);
    }
  }
  return std::min(std::max(usual, lowest), highest);
}

double usual_resolution(const detail::TrimmedGraph& trimmed) {
  const auto points = static_cast<double>(trimmed.distinct_points());
  return trimmed.is_network()
             ? 1.0
             : std::clamp(std::sqrt(points_at_full_resolution / points), least_resolution, 1.0);
}

/// Sets the candidates and their resolution.
void rank_counts(const std::vector<detail::Modularity>& cuts, std::optional<arma::uword> clouds,
                 double usual, double factor, ClusterCount& count) {
  const double base = clouds ? resolution_for(*clouds, cuts, usual) : usual;
  count.resolution = factor * base;
  for (arma::uword k = 1; k < cuts.size(); ++k) {
    count.candidates.push_back({k, cuts[k].at(count.resolution)});
  }
  std::ranges::stable_sort(count.candidates, std::greater{}, &CountCandidate::score);
  // A higher resolution never gives fewer clusters than the graph shows, nor a lower one more.
  const arma::uword least = factor >= 1.0 ? clouds.value_or(2) : 1;
  const arma::uword most = factor <= 1.0 ? clouds.value_or(cuts.size()) : cuts.size();
  const auto best = std::ranges::find_if(count.candidates, [&](const CountCandidate& candidate) {
    return candidate.clusters >= least && candidate.clusters <= most;
  });
  std::rotate(count.candidates.begin(), best, best + 1);
  count.has_clear_gap = count.best() == clouds;
}

}  // namespace

Spectrum laplacian_spectrum(const WeightedGraph& graph, arma::uword count) {
  const arma::uvec linked = arma::find(graph.degrees());
  count = std::min(count, linked.n_elem);
  if (count == 0) {
    return {};
  }
  const detail::SpectralEmbedding found = detail::spectral_embedding(
      graph.subgraph(linked), detail::no_copies(linked.n_elem), count, {.residual = 1e-4});
  return {found.eigenvalues, found.converged};
}

ClusterCount count_clusters(const WeightedGraph& graph, arma::uword most, double resolution) {
  return detail::count_clusters(graph, {}, most, resolution);
}

ClusterCount detail::count_clusters(const WeightedGraph& graph, const NodeFacts& facts,
                                    arma::uword most, double resolution) {
  require_positive(resolution, "the resolution");
  if (most < 2) {
    reject("the most clusters to consider must be at least 2, but is ", most);
  }
  const arma::uword linked = arma::accu(graph.degrees() > 0.0);
  if (linked < least_counted_points) {
    reject("counting clusters needs at least 4 points with an edge, but there are ", linked);
  }
  TrimmedGraph trimmed(graph, facts);
  ClusterCount count{.isolated = graph.size() - linked};
  if (trimmed.distinct_points() < least_counted_points) {
    // So few distinct points have no spectrum to read, and each is a group.
    count.candidates.push_back({std::min(trimmed.distinct_points(), most), 1.0});
    return count;
  }
  const GapScores found = scores_without_fragments(trimmed, most);
  count.eigenvalues = found.eigenvalues;
  const arma::uword tried = found.scores.n_elem - 1;
  const bool has_more_parts = count.eigenvalues[tried] < zero_eigenvalue;
  std::optional<arma::uword> clouds = has_more_parts ? tried : count_clouds(trimmed, found);
  if (clouds == 1 && facts.pairs && !facts.pairs->pairs.different.empty()) {
    clouds.reset();
  }
  rank_counts(found.modularities, clouds, usual_resolution(trimmed), resolution, count);
  if (has_more_parts) {
    count.warnings.push_back(concat("the graph has more than ", tried,
                                    " parts that are all but cut off, so the number of clusters "
                                    "may be larger than any that was considered"));
  } else if (count.best() == most && !count.has_clear_gap) {
    count.warnings.push_back(
        concat(most, " clusters are the most that were considered, and more may fit better"));
  }
  if (!found.converged) {
    count.warnings.emplace_back(
        "the eigenvalues that gave the number of clusters did not converge");
  }
  return count;
}

}  // namespace gramsmith

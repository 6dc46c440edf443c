#include <algorithm>
#include <cmath>
#include <functional>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>
#include <gramsmith/learners/clustering/gap_scores.hpp>

namespace gramsmith {
namespace {

/// Eigenvalues below this all mean a cluster that is as good as cut off.
constexpr double faint_eigenvalue = 1e-3;
/// Below this, they mean a component.
constexpr double zero_eigenvalue = 1e-6;
/// Single clouds stay under that kurtosis, except in so many dimensions that their first gap is
/// wide.
constexpr double lumpy_kurtosis = 4.0;
constexpr double lumpy_eigenvalue = 0.12;
constexpr double close_runner_up = 0.75;
constexpr arma::uword least_counted_points = 4;
constexpr int most_counting_rounds = 5;

/// Clusters must average five points or, among fewer than 25, two.
arma::uword most_for(arma::uword points) {
  return std::max(points / 5, std::min<arma::uword>(points / 2, 5));
}

/// Returns whether there were any.
bool set_fragments_aside(const detail::Groups& groups, detail::TrimmedGraph& trimmed) {
  arma::uword largest = 0;
  for (const arma::uvec& group : groups) {
    largest = std::max(largest, group.n_elem);
  }
  const detail::Groups fragments =
      trimmed.fragments_among(groups, static_cast<double>(largest) / 2);
  return !trimmed.set_aside(fragments, least_counted_points).empty();
}

/// The eigenvectors of one cloud, or of a few long curves, are spread out. Where they lie on parts
/// instead, the graph has groups however much these overlap, and the plain gaps count them best.
void rescore_if_lumpy(detail::GapScores& found) {
  const arma::vec& values = found.eigenvalues;
  if (found.kurtosis > lumpy_kurtosis && values[1] < lumpy_eigenvalue) {
    found.scores[1] = 0.0;
    for (arma::uword k = 2; k < values.n_elem; ++k) {
      found.scores[k] = std::sqrt(static_cast<double>(k)) * (values[k] - values[k - 1]) /
                        (values[k] + faint_eigenvalue);
    }
  }
}

std::optional<std::string> doubt_about(const ClusterCount& count, arma::uword most) {
  const std::vector<CountCandidate>& ranked = count.candidates;
  if (count.eigenvalues[most] < zero_eigenvalue) {
    return detail::concat("the graph has more than ", most,
                          " parts that are all but cut off, so the number of clusters may be "
                          "larger than any that was considered");
  }
  if (ranked[1].score < close_runner_up * ranked[0].score) {
    return std::nullopt;
  }
  return "no gap stands out in the spectrum, so the number of clusters is a guess";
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

ClusterCount count_clusters(const WeightedGraph& graph, arma::uword most) {
  return detail::count_clusters(graph, {}, most);
}

ClusterCount detail::count_clusters(const WeightedGraph& graph, const NodeFacts& facts,
                                    arma::uword most) {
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
  set_fragments_aside(trimmed.firm_components(), trimmed);
  GapScores found;
  for (int round = 0;
       round == 0 || (round < most_counting_rounds && set_fragments_aside(found.groups, trimmed));
       ++round) {
    most = std::min(most, most_for(trimmed.distinct_points()));
    found = gap_scores(trimmed, 2, most);
  }
  count.eigenvalues = found.eigenvalues;
  if (!trimmed.is_network()) {
    rescore_if_lumpy(found);
  }
  if (count.eigenvalues[most] < zero_eigenvalue) {
    found.scores[most] = std::sqrt(static_cast<double>(most));
  }
  for (arma::uword k = 1; k <= most; ++k) {
    count.candidates.push_back({k, found.scores[k]});
  }
  std::ranges::stable_sort(count.candidates, std::greater{}, &CountCandidate::score);
  if (const auto doubt = doubt_about(count, most)) {
    count.warnings.push_back(*doubt);
  }
  if (!found.converged) {
    count.warnings.emplace_back(
        "the eigenvalues that gave the number of clusters did not converge");
  }
  return count;
}

}  // namespace gramsmith

#include <algorithm>

#include <gramsmith/learners/embedding/clouds.hpp>

namespace gramsmith::detail {
namespace {

/// Single clouds stay under that kurtosis, except in so many dimensions that their first gap is
/// wide.
constexpr double lumpy_kurtosis = 4.0;
constexpr double lumpy_eigenvalue = 0.12;
/// A group whose eigenvectors stay under this is a curve or an even cloud, and its gaps are chance.
constexpr double wave_kurtosis = 3.0;
/// A cloud with a first gap under this has so few dimensions that its eigenvectors are waves.
constexpr double flat_eigenvalue = 0.055;
/// Past this first gap, any split of a group in a neighbour graph would be a weak one.
constexpr double tight_eigenvalue = 0.06;
constexpr int most_counting_rounds = 5;
constexpr arma::uword gaps_tried = 3;
constexpr arma::uword least_divisible_points = 30;
constexpr arma::uword most_parts_of_a_group = 20;

/// Clusters must average five points or, among fewer than 25, two.
arma::uword most_for(arma::uword points) {
  return std::max(points / 5, std::min<arma::uword>(points / 2, 5));
}

/// Returns whether there were any.
bool set_fragments_aside(const Groups& groups, TrimmedGraph& trimmed) {
  arma::uword largest = 0;
  for (const arma::uvec& group : groups) {
    largest = std::max(largest, group.n_elem);
  }
  const Groups fragments = trimmed.fragments_among(groups, static_cast<double>(largest) / 2);
  return !trimmed.set_aside(fragments, least_counted_points).empty();
}

/// The eigenvectors of one cloud, or of a long curve, are spread out. Where they lie on parts
/// instead, the graph has groups however much these overlap.
bool is_cloud(const TrimmedGraph& trimmed, const GapScores& found) {
  const double gap = found.eigenvalues[1];
  const bool is_lumpy =
      !trimmed.is_network() && ((found.kurtosis > lumpy_kurtosis && gap < lumpy_eigenvalue) ||
                                (found.kurtosis > wave_kurtosis && gap < flat_eigenvalue));
  return !is_lumpy && found.scores[found.clearest()] <= found.scores[1];
}

bool are_clouds(const Groups& groups, const TrimmedGraph& whole) {
  return std::ranges::all_of(groups, [&](const arma::uvec& group) {
    if (whole.copies().among(group).originals.n_elem < least_divisible_points) {
      return true;
    }
    TrimmedGraph part = whole.part(group);
    const GapScores found = scores_without_fragments(part, most_parts_of_a_group);
    const bool is_tight = !part.is_network() && found.eigenvalues[1] > tight_eigenvalue;
    // If the gap only split off a few outliers, the rest gets no benefit of the doubt.
    const bool is_most = 3 * group.n_elem > 2 * whole.nodes().n_elem;
    return is_cloud(part, found) || (!is_most && (is_tight || found.kurtosis < wave_kurtosis));
  });
}

}  // namespace

GapScores scores_without_fragments(TrimmedGraph& trimmed, arma::uword most) {
  set_fragments_aside(trimmed.firm_components(), trimmed);
  for (int round = 1;; ++round) {
    most = std::min(most, most_for(trimmed.distinct_points()));
    GapScores found = gap_scores(trimmed, 2, most);
    if (round == most_counting_rounds ||
        !set_fragments_aside(found.groups(found.clearest()), trimmed)) {
      return found;
    }
  }
}

std::optional<arma::uword> count_clouds(const TrimmedGraph& trimmed, const GapScores& found) {
  if (is_cloud(trimmed, found)) {
    return 1;
  }
  const arma::uvec by_score = arma::stable_sort_index(found.scores, "descend");
  for (const arma::uword k : by_score.head(std::min(gaps_tried, by_score.n_elem)).eval()) {
    if (found.scores[k] > found.scores[1] && are_clouds(found.groups(k), trimmed)) {
      return k;
    }
  }
  return std::nullopt;
}

bool has_groups(const WeightedGraph& graph) {
  TrimmedGraph trimmed(graph, {});
  if (arma::accu(graph.degrees() > 0.0) < least_counted_points ||
      trimmed.distinct_points() < least_divisible_points) {
    return false;
  }
  const GapScores found = scores_without_fragments(trimmed, most_parts_of_a_group);
  return !is_cloud(trimmed, found);
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>

namespace gramsmith {
namespace {

/// Of the Gaussian's steepness, against the mean squared distance. Ties can put the entropy that is
/// asked for out of reach.
constexpr double widest_log_steepness = 8.0;
constexpr int steepness_bisections = 24;
constexpr double longest_stretch = 3.0;
/// Fewer points than this are outliers, and stay linked however far they are.
constexpr arma::uword smallest_group = 4;

detail::NeighborRanks entropic_ranks(arma::uword neighbors, arma::uword points) {
  const arma::uword reach = detail::entropic_reach(neighbors, points);
  return {reach, reach};
}

double effective_neighbors(arma::uword neighbors, arma::uword points) {
  return std::min(static_cast<double>(neighbors),
                  std::max(static_cast<double>(points - 1) / 3, 1.5));
}

/// Each point's distance to its neighbour of this rank, or to its last.
arma::vec distances_at_rank(const detail::Neighborhoods& found, arma::uword rank) {
  arma::vec at_rank(found.scales.size());
  for (arma::uword point = 0; point < at_rank.n_elem; ++point) {
    const arma::uword count = found.starts[point + 1] - found.starts[point];
    const arma::vec sorted = arma::sort(arma::vec(&found.distances[found.starts[point]], count));
    at_rank[point] = sorted[std::min(rank, count - 1)];
  }
  return at_rank;
}

/// The entropy alone would make a group of fewer than `neighbors` points reach across any gap. So a
/// link fades once it is several times as long as what is usual at both of its ends.
arma::vec gap_factors(const arma::vec& distances, const arma::vec& usual) {
  const arma::vec stretches = distances / arma::vec(usual).replace(0.0, arma::datum::inf);
  return arma::exp(-arma::square(arma::clamp(stretches - longest_stretch, 0.0, 30.0)));
}

arma::sp_mat choices_among(const detail::Neighborhoods& found, arma::uword neighbors) {
  const arma::uword n = found.scales.size();
  const arma::uvec chosen(found.neighbors);
  const arma::vec distances(found.distances);
  const auto rank = static_cast<arma::uword>(std::ceil(effective_neighbors(neighbors, n)));
  const arma::vec usual_to_choose = distances_at_rank(found, std::min(rank, smallest_group - 1));
  const arma::vec usual_to_be_chosen = distances_at_rank(found, rank);
  arma::vec weights(chosen.n_elem);
  for (arma::uword point = 0; point < n; ++point) {
    const arma::uword first = found.starts[point];
    const arma::uvec others =
        first + arma::find(chosen.subvec(first, found.starts[point + 1] - 1) != point);
    if (others.is_empty()) {
      continue;
    }
    const arma::vec usual =
        arma::clamp(usual_to_be_chosen(chosen(others)), usual_to_choose[point], arma::datum::inf);
    arma::vec own = detail::entropic_weights(distances(others), neighbors, n) %
                    gap_factors(distances(others), usual);
    // Below this a weight has lost its digits.
    own.clean(1e-280);
    weights(others) = own / arma::accu(own);
  }
  return {chosen, arma::uvec(found.starts), weights, n, n};
}

template <class Matrix>
arma::sp_mat entropic_graph(const Matrix& features, arma::uword neighbors) {
  detail::require_finite(features, "the feature matrix");
  const detail::Copies copies = detail::copies_among_rows(features);
  return detail::graph_with_copies(
      detail::entropic_choices(detail::without_copies(features, copies), neighbors), copies);
}

}  // namespace

arma::sp_mat EntropicAffinity::sparse_from_features(const arma::mat& features) const {
  return entropic_graph(features, neighbors);
}

arma::sp_mat EntropicAffinity::sparse_from_features(const arma::sp_mat& features) const {
  return entropic_graph(features, neighbors);
}

arma::sp_mat EntropicAffinity::sparse_from_distances(const arma::mat& distances) const {
  arma::mat checked = detail::checked_distances(distances);
  const detail::Copies copies = detail::copies_by_distance(checked);
  if (!copies.none()) {
    checked = arma::mat(checked(copies.originals, copies.originals));
  }
  const auto found =
      detail::neighbors_by_distances(checked, entropic_ranks(neighbors, checked.n_rows));
  return detail::graph_with_copies(choices_among(found, neighbors), copies);
}

arma::sp_mat EntropicAffinity::sparse_from_neighbors(const arma::sp_mat& distances) const {
  const arma::sp_mat list = detail::checked_list(distances);
  const detail::Copies copies = detail::copies_in_list(list);
  const auto found = detail::neighbors_in_list(detail::list_without_copies(list, copies),
                                               entropic_ranks(neighbors, copies.originals.n_elem));
  return detail::graph_with_copies(choices_among(found, neighbors), copies);
}

arma::uword detail::entropic_reach(arma::uword neighbors, arma::uword points) {
  require_neighbors(neighbors);
  return std::min(4 * std::min(neighbors, points), points);
}

arma::vec detail::entropic_weights(const arma::vec& distances, arma::uword neighbors,
                                   arma::uword points) {
  if (distances.min() == distances.max()) {
    return arma::ones(distances.n_elem) / static_cast<double>(distances.n_elem);
  }
  const double entropy = std::log(effective_neighbors(neighbors, points));
  arma::vec excess = arma::square(distances / distances.max());
  excess -= excess.min();
  excess /= arma::mean(excess);
  arma::vec weights;
  double log_steepness = 0.0;
  for (int bisection = 1; bisection <= steepness_bisections; ++bisection) {
    const double steepness = std::exp(log_steepness);
    weights = arma::exp(-steepness * excess);
    const double total = arma::accu(weights);
    const bool too_flat =
        std::log(total) + (steepness * arma::accu(weights % excess) / total) > entropy;
    log_steepness +=
        std::ldexp(too_flat ? widest_log_steepness : -widest_log_steepness, -bisection);
  }
  return weights / arma::accu(weights);
}

arma::sp_mat detail::entropic_choices(const arma::mat& features, arma::uword neighbors) {
  return choices_among(neighbors_by_features(features, entropic_ranks(neighbors, features.n_rows)),
                       neighbors);
}

arma::sp_mat detail::entropic_choices(const arma::sp_mat& features, arma::uword neighbors) {
  return choices_among(neighbors_by_features(features, entropic_ranks(neighbors, features.n_rows)),
                       neighbors);
}

}  // namespace gramsmith

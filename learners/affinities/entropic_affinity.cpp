#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>

namespace gramsmith {
namespace {

/// Of the Gaussian's steepness, against the mean squared distance. Ties can put the entropy that is
/// asked for out of reach.
constexpr double widest_log_steepness = 8.0;
constexpr int most_steepness_steps = 60;
constexpr double steepness_tolerance = 1e-9;
constexpr arma::uword points_weighed_at_once = 512;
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

/// exp(−s · excess) for the steepness s that gives them this entropy. It takes Newton's steps on
/// log s, and bisects where one would leave the interval that is known to hold the answer.
arma::vec gaussian_of_entropy(const arma::vec& excess, double entropy) {
  arma::vec weights(excess.n_elem, arma::fill::none);
  double low = -widest_log_steepness;
  double high = widest_log_steepness;
  // Where the weights are spread over a quarter of the neighbours, the answer is near this.
  double log_steepness = 1.5;
  for (int step = 0; step < most_steepness_steps; ++step) {
    const double steepness = std::exp(log_steepness);
    double total = 0.0;
    double mean = 0.0;
    double square = 0.0;
    for (arma::uword k = 0; k < excess.n_elem; ++k) {
      const double exponent = steepness * excess[k];
      weights[k] = std::exp(-exponent);
      total += weights[k];
      mean += weights[k] * exponent;
      square += weights[k] * exponent * exponent;
    }
    mean /= total;
    const double surplus = std::log(total) + mean - entropy;
    (surplus > 0.0 ? low : high) = log_steepness;
    if (std::min(std::abs(surplus), high - low) <= steepness_tolerance) {
      break;
    }
    const double newton = log_steepness + (surplus / ((square / total) - (mean * mean)));
    log_steepness = newton > low && newton < high ? newton : (low + high) / 2;
  }
  return weights;
}

/// Each point's distance to its neighbours of two ranks, or to its last.
struct UsualDistances {
  arma::vec to_choose;
  arma::vec to_be_chosen;

  UsualDistances(const detail::Neighborhoods& found, arma::uword rank, detail::LongStep& step)
      : to_choose(found.scales.size()), to_be_chosen(found.scales.size()) {
    detail::for_each_block(
        step, to_choose.n_elem, points_weighed_at_once, [&](auto first, auto end) {
          std::vector<double> sorted;
          for (arma::uword point = first; point < end; ++point) {
            sorted.assign(found.distances.data() + found.starts[point],
                          found.distances.data() + found.starts[point + 1]);
            const auto last = std::min(static_cast<std::ptrdiff_t>(rank), std::ssize(sorted) - 1);
            std::ranges::nth_element(sorted, sorted.begin() + last);
            to_be_chosen[point] = sorted[last];
            const auto near = std::min<std::ptrdiff_t>(smallest_group - 1, last);
            std::nth_element(sorted.begin(), sorted.begin() + near, sorted.begin() + last + 1);
            to_choose[point] = sorted[near];
          }
        });
  }

  /// The entropy alone would make a group of fewer than `neighbors` points reach across any gap. So
  /// a link fades once it is several times as long as what is usual at both of its ends.
  [[nodiscard]] double gap_factor(arma::uword point, arma::uword chosen, double distance) const {
    if (distance <= longest_stretch * to_choose[point]) {
      return 1.0;
    }
    const double usual = std::max(to_choose[point], to_be_chosen[chosen]);
    const double stretch = usual > 0.0 ? distance / usual : 0.0;
    return std::exp(-std::pow(std::clamp(stretch - longest_stretch, 0.0, 30.0), 2));
  }
};

/// Turns the point's distances into its weights.
void weigh_neighbors(arma::uword point, const UsualDistances& usual, arma::uword neighbors,
                     detail::Neighborhoods& found) {
  const arma::uword first = found.starts[point];
  arma::uvec others(found.starts[point + 1] - first - 1, arma::fill::none);
  arma::vec distances(others.n_elem, arma::fill::none);
  for (arma::uword k = 0; k < others.n_elem; ++k) {
    others[k] = first + k + (found.neighbors[first + k] < point ? 0 : 1);
    distances[k] = found.distances[others[k]];
  }
  if (others.is_empty()) {
    return;
  }
  arma::vec weights = detail::entropic_weights(distances, neighbors, found.scales.size());
  for (arma::uword k = 0; k < others.n_elem; ++k) {
    weights[k] *= usual.gap_factor(point, found.neighbors[others[k]], distances[k]);
  }
  // Below this a weight has lost its digits.
  weights.clean(1e-280);
  const double total = arma::accu(weights);
  for (arma::uword k = 0; k < others.n_elem; ++k) {
    found.distances[others[k]] = weights[k] / total;
  }
}

detail::SearchedGraph choices_among(detail::Neighborhoods found, arma::uword neighbors) {
  constexpr std::string_view name = "weighing the edges";
  const arma::uword n = found.scales.size();
  detail::LongStep step(name, 2 * n);
  const UsualDistances usual(
      found, static_cast<arma::uword>(std::ceil(effective_neighbors(neighbors, n))), step);
  detail::for_each_block(step, n, points_weighed_at_once, [&](std::size_t first, std::size_t end) {
    for (arma::uword point = first; point < end; ++point) {
      weigh_neighbors(point, usual, neighbors, found);
    }
  });
  const auto list = [&](arma::uword point, auto& entries) {
    for (arma::uword k = found.starts[point]; k < found.starts[point + 1]; ++k) {
      entries.push_back({found.neighbors[k], found.distances[k]});
    }
  };
  return {detail::sparse_by_columns(name, arma::size(n, n), list), found.recall};
}

}  // namespace

arma::sp_mat EntropicAffinity::sparse_from_features(const arma::mat& features) const {
  return detail::entropic_graph(features, detail::copies_among_rows(features), neighbors).graph;
}

arma::sp_mat EntropicAffinity::sparse_from_features(const arma::sp_mat& features) const {
  return detail::entropic_graph(features, detail::copies_among_rows(features), neighbors).graph;
}

arma::sp_mat EntropicAffinity::sparse_from_distances(const arma::mat& distances) const {
  arma::mat checked = detail::checked_distances(distances);
  const detail::Copies copies = detail::copies_by_distance(checked);
  if (!copies.none()) {
    checked = arma::mat(checked(copies.originals, copies.originals));
  }
  auto found = detail::neighbors_by_distances(checked, entropic_ranks(neighbors, checked.n_rows));
  return detail::graph_with_copies(choices_among(std::move(found), neighbors).graph, copies);
}

arma::sp_mat EntropicAffinity::sparse_from_neighbors(const arma::sp_mat& distances) const {
  const arma::sp_mat list = detail::checked_list(distances);
  const detail::Copies copies = detail::copies_in_list(list);
  auto found = detail::neighbors_in_list(detail::list_without_copies(list, copies),
                                         entropic_ranks(neighbors, copies.originals.n_elem));
  return detail::graph_with_copies(choices_among(std::move(found), neighbors).graph, copies);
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
  const arma::vec weights = gaussian_of_entropy(excess, entropy);
  return weights / arma::accu(weights);
}

template <class Matrix>
detail::SearchedGraph detail::entropic_choices(const Matrix& features, arma::uword neighbors) {
  return choices_among(neighbors_by_features(features, entropic_ranks(neighbors, features.n_rows)),
                       neighbors);
}

template <class Matrix>
detail::SearchedGraph detail::entropic_graph(const Matrix& features, const Copies& copies,
                                             arma::uword neighbors) {
  require_finite(features, "the feature matrix");
  SearchedGraph choices = copies.none()
                              ? entropic_choices(features, neighbors)
                              : entropic_choices(rows_at(features, copies.originals), neighbors);
  return {graph_with_copies(std::move(choices.graph), copies), choices.recall};
}

template detail::SearchedGraph detail::entropic_choices(const arma::mat&, arma::uword);
template detail::SearchedGraph detail::entropic_choices(const arma::sp_mat&, arma::uword);
template detail::SearchedGraph detail::entropic_graph(const arma::mat&, const Copies&, arma::uword);
template detail::SearchedGraph detail::entropic_graph(const arma::sp_mat&, const Copies&,
                                                      arma::uword);

}  // namespace gramsmith

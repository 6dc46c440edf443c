#include <algorithm>
#include <cmath>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>

namespace gramsmith {
namespace {

constexpr int max_lloyd_steps = 300;
/// Lloyd's method ends once fewer than one in this many points move. Waiting for the very last one
/// would take more steps the more points there are.
constexpr arma::uword points_per_late_move = 10'000;
constexpr arma::uword points_assigned_together = 512;

/// The random numbers of one start. They are drawn beforehand, so that threads cannot reorder them.
struct Draws {
  arma::uword first;
  /// A column for each later centre.
  arma::mat marks;
};

std::vector<Draws> draw_starts(arma::uword points, arma::uword k, const KMeansOptions& options) {
  boost::random::mt19937_64 engine(options.seed);
  std::vector<Draws> starts(options.restarts);
  for (Draws& start : starts) {
    start.first = boost::random::uniform_int_distribution<arma::uword>(0, points - 1)(engine);
    start.marks.set_size(2 + static_cast<arma::uword>(std::log(static_cast<double>(k))), k - 1);
    start.marks.imbue([&] { return boost::random::uniform_01<double>()(engine); });
  }
  return starts;
}

// Points and centres are columns here.
double squared_distance(const double* one, const double* other, arma::uword dimensions) {
  double sum = 0.0;
#pragma omp simd reduction(+ : sum)
  for (arma::uword d = 0; d < dimensions; ++d) {
    sum += (one[d] - other[d]) * (one[d] - other[d]);
  }
  return sum;
}

/// A column for each candidate: what `nearest` would be with that point as one more centre.
arma::mat nearest_with(const arma::mat& points, const arma::uvec& candidates,
                       const arma::vec& nearest) {
  arma::mat trials(points.n_cols, candidates.n_elem, arma::fill::none);
  for (arma::uword i = 0; i < points.n_cols; ++i) {
    for (arma::uword draw = 0; draw < candidates.n_elem; ++draw) {
      trials.at(i, draw) = std::min(
          nearest[i],
          squared_distance(points.colptr(i), points.colptr(candidates[draw]), points.n_rows));
    }
  }
  return trials;
}

/// Greedy k-means++: each centre is the best of a few draws weighted by squared distance.
arma::mat seed_centres(const arma::mat& points, const Draws& draws, detail::LongStep& step) {
  arma::uvec chosen(draws.marks.n_cols + 1, arma::fill::value(draws.first));
  arma::vec nearest = nearest_with(points, {draws.first},
                                   arma::vec(points.n_cols, arma::fill::value(arma::datum::inf)));
  for (arma::uword centre = 1; centre < chosen.n_elem; ++centre) {
    const arma::vec cumulative = arma::cumsum(nearest);
    arma::uvec candidates(draws.marks.n_rows);
    for (arma::uword draw = 0; draw < candidates.n_elem; ++draw) {
      const double mark = draws.marks.at(draw, centre - 1) * cumulative.back();
      candidates[draw] =
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, mark) - cumulative.begin();
    }
    const arma::mat trials = nearest_with(points, candidates, nearest);
    const arma::uword best = arma::sum(trials).eval().index_min();
    chosen[centre] = candidates[best];
    nearest = trials.col(best);
    step.advance(0);
  }
  return points.cols(chosen);
}

arma::vec misfits(const arma::mat& points, const arma::mat& centres, const arma::uvec& clusters) {
  arma::vec squares(points.n_cols, arma::fill::none);
  for (arma::uword i = 0; i < points.n_cols; ++i) {
    squares[i] = squared_distance(points.colptr(i), centres.colptr(clusters[i]), points.n_rows);
  }
  return squares;
}

/// Each point goes to its nearest centre. An empty cluster takes the point that fits worst.
arma::uvec assign(const arma::mat& points, const arma::mat& centres) {
  const arma::mat directions = -2 * centres.t();
  const arma::vec lengths = arma::sum(arma::square(centres)).t();
  arma::uvec clusters(points.n_cols, arma::fill::none);
  for (arma::uword first = 0; first < points.n_cols; first += points_assigned_together) {
    const arma::uword last = std::min(first + points_assigned_together, points.n_cols) - 1;
    arma::mat costs = directions * points.cols(first, last);
    costs.each_col() += lengths;
    clusters.subvec(first, last) = arma::index_min(costs).t();
  }
  arma::uvec sizes(centres.n_cols);
  for (const arma::uword cluster : clusters) {
    ++sizes[cluster];
  }
  for (const arma::uword empty : arma::uvec(arma::find(sizes == 0))) {
    arma::vec misfit = misfits(points, centres, clusters);
    misfit(arma::find(sizes(clusters) < 2)).fill(-1.0);
    const arma::uword moved = misfit.index_max();
    --sizes[clusters[moved]];
    clusters[moved] = empty;
    sizes[empty] = 1;
  }
  return clusters;
}

arma::mat means(const arma::mat& points, const arma::uvec& clusters, arma::uword k) {
  arma::mat sums(points.n_rows, k);
  arma::rowvec sizes(k);
  for (arma::uword i = 0; i < points.n_cols; ++i) {
    double* sum = sums.colptr(clusters[i]);
    std::transform(sum, sum + points.n_rows, points.colptr(i), sum, std::plus());
    sizes[clusters[i]] += 1.0;
  }
  return sums.each_row() / sizes;
}

Partition lloyd(const arma::mat& points, arma::mat centres, detail::LongStep& step) {
  arma::uvec clusters;
  bool settled = false;
  for (int round = 0; round < max_lloyd_steps && !settled; ++round) {
    arma::uvec next = assign(points, centres);
    settled = round > 0 && arma::accu(next != clusters) * points_per_late_move < points.n_cols;
    clusters = std::move(next);
    centres = means(points, clusters, centres.n_cols);
    step.advance(0);
  }
  return {clusters, arma::accu(misfits(points, centres, clusters))};
}

}  // namespace

Partition kmeans(const arma::mat& points, arma::uword k, const KMeansOptions& options) {
  detail::require_finite(points, "the matrix of points");
  detail::require_cluster_count(k, points.n_rows);
  if (options.restarts == 0) {
    detail::reject("k-means needs at least one start");
  }
  arma::mat centred = points.t();
  centred.each_col() -= arma::mean(points).t();
  const std::vector<Draws> starts = draw_starts(points.n_rows, k, options);
  Partition best;
  std::pair least(arma::datum::inf, starts.size());
  std::mutex mutex;
  detail::LongStep step("running k-means", starts.size());
  detail::for_each_block(step, starts.size(), 1, [&](std::size_t start, std::size_t /*end*/) {
    Partition trial = lloyd(centred, seed_centres(centred, starts[start], step), step);
    const std::scoped_lock lock(mutex);
    if (const std::pair merit(trial.inertia, start); best.clusters.is_empty() || merit < least) {
      least = merit;
      best = std::move(trial);
    }
  });
  best.clusters = detail::number_by_first_appearance(best.clusters);
  return best;
}

void detail::require_cluster_count(arma::uword k, arma::uword points) {
  if (k == 0 || k > points) {
    reject("the number of clusters must be between 1 and the number of points, ", points,
           ", but is ", k);
  }
}

void detail::require_distinct_points(arma::uword k, arma::uword distinct) {
  if (k > distinct) {
    reject("copies of a point share a cluster, so ", k, " clusters need as many distinct points, ",
           "but there are only ", distinct);
  }
}

arma::uvec detail::number_by_first_appearance(const arma::uvec& clusters) {
  std::unordered_map<arma::uword, arma::uword> numbers;
  arma::uvec renumbered = clusters;
  renumbered.transform(
      [&](arma::uword old) { return numbers.try_emplace(old, numbers.size()).first->second; });
  return renumbered;
}

}  // namespace gramsmith

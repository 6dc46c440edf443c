#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>

namespace gramsmith {
namespace {

using Engine = boost::random::mt19937_64;

constexpr int max_lloyd_steps = 300;

// Points and centres are columns here.
arma::vec squared_distances(const arma::mat& points, arma::uword to) {
  return arma::sum(arma::square(points.each_col() - points.col(to))).t();
}

/// Greedy k-means++: each centre is the best of a few draws weighted by squared distance.
arma::mat seed_centres(const arma::mat& points, arma::uword k, Engine& engine) {
  const int draws = 2 + static_cast<int>(std::log(static_cast<double>(k)));
  arma::uvec chosen(k);
  chosen[0] = boost::random::uniform_int_distribution<arma::uword>(0, points.n_cols - 1)(engine);
  arma::vec nearest = squared_distances(points, chosen[0]);
  for (arma::uword centre = 1; centre < k; ++centre) {
    const arma::vec cumulative = arma::cumsum(nearest);
    arma::vec best;
    for (int draw = 0; draw < draws; ++draw) {
      const double mark = boost::random::uniform_01<double>()(engine) * cumulative.back();
      const auto candidate = static_cast<arma::uword>(
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, mark) - cumulative.begin());
      const arma::vec trial = arma::min(nearest, squared_distances(points, candidate));
      if (draw == 0 || arma::accu(trial) < arma::accu(best)) {
        best = trial;
        chosen[centre] = candidate;
      }
    }
    nearest = best;
  }
  return points.cols(chosen);
}

/// Each point goes to its nearest centre. An empty cluster takes the point that fits worst.
arma::uvec assign(const arma::mat& points, const arma::mat& centres) {
  arma::mat costs = -2 * centres.t() * points;
  costs.each_col() += arma::sum(arma::square(centres)).t();
  arma::uvec clusters = arma::index_min(costs).t();
  arma::uvec sizes(centres.n_cols);
  for (const arma::uword cluster : clusters) {
    ++sizes[cluster];
  }
  for (const arma::uword empty : arma::uvec(arma::find(sizes == 0))) {
    arma::vec misfit = arma::sum(arma::square(points - centres.cols(clusters))).t();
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
    sums.col(clusters[i]) += points.col(i);
    sizes[clusters[i]] += 1.0;
  }
  return sums.each_row() / sizes;
}

Partition lloyd(const arma::mat& points, arma::mat centres) {
  arma::uvec clusters;
  for (int step = 0; step < max_lloyd_steps; ++step) {
    const arma::uvec next = assign(points, centres);
    if (step > 0 && arma::all(next == clusters)) {
      break;
    }
    clusters = next;
    centres = means(points, clusters, centres.n_cols);
  }
  return {clusters, arma::accu(arma::square(points - centres.cols(clusters)))};
}

}  // namespace

Partition kmeans(const arma::mat& points, arma::uword k, const KMeansOptions& options) {
  detail::require_finite(points, "the matrix of points");
  detail::require_cluster_count(k, points.n_rows);
  if (options.restarts == 0) {
    detail::reject("k-means needs at least one start");
  }
  const arma::mat centred = (points.each_row() - arma::mean(points)).t();
  Engine engine(options.seed);
  Partition best;
  for (arma::uword restart = 0; restart < options.restarts; ++restart) {
    Partition trial = lloyd(centred, seed_centres(centred, k, engine));
    if (restart == 0 || trial.inertia < best.inertia) {
      best = std::move(trial);
    }
  }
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

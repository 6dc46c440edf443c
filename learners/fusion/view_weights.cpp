#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_real_distribution.hpp>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/framework/linalg/sparse_product.hpp>
#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/metric_sample.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/embedding/clouds.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/fusion/view_weights.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword most_clumping_points = 2'000;
constexpr arma::uword clumping_neighbors = 10;
/// A view of a few distinct values would clump without bound.
constexpr double most_clumping = 4.0;
// These four were chosen on subsamples of eight sets of views, with noise and repeats added.
constexpr double clumping_power = 0.25;
/// Of the best agreement, what earns a view its full weight.
constexpr double full_agreement = 0.3;
/// The cosine of two graphs to this power is how far one repeats the other.
constexpr double repeat_power = 16.0;
/// In standard deviations of the agreement of unrelated views.
constexpr double chance_margin = 4.0;
/// Clumping that is this far above 1 may be chance.
constexpr double chance_clumping = 0.15;
/// Of a full share, what a view without groups keeps beside one that has them.
constexpr double share_without_groups = 0.2;
constexpr arma::uword most_grouped_points = 1'000;

/// Over the points' variance.
double square_to_neighbors(const arma::mat& points) {
  const arma::uword rank = std::min(clumping_neighbors, points.n_rows / 2);
  const arma::vec distances(neighbors_by_features(points, {rank, rank}).distances);
  return arma::mean(arma::square(distances)) / arma::accu(arma::var(points));
}

struct Agreement {
  double value = 0.0;
  double deviation = 0.0;
};

/// Moran's I: the correlation of one view's coordinates along the edges of another.
Agreement agreement(const PlacedView& one, const PlacedView& other) {
  const arma::vec degrees = symmetric_times(other.graph, one.is_placed) % one.is_placed;
  const double total = arma::accu(degrees);
  if (total == 0.0) {
    return {};
  }
  arma::mat points = one.coordinates - one.is_placed * (degrees.t() * one.coordinates / total);
  const double along_edges = arma::accu(points % symmetric_times(other.graph, points));
  points.each_col() %= arma::sqrt(degrees);
  const arma::mat scatter = product_in_blocks(points, Form::transposed, points);
  const double spread = arma::trace(scatter);
  if (spread == 0.0) {
    return {};
  }
  return {along_edges / spread, std::numbers::sqrt2 * arma::norm(scatter, "fro") / spread *
                                    arma::norm(other.graph, "fro") / total};
}

double repetition(const PlacedView& one, const PlacedView& other) {
  const double lengths = arma::norm(one.graph, "fro") * arma::norm(other.graph, "fro");
  return lengths > 0.0 ? std::pow(arma::dot(one.graph, other.graph) / lengths, repeat_power) : 0.0;
}

bool shows_groups(const PlacedView& view) {
  const arma::uvec placed = arma::find(view.is_placed);
  if (!view.has_features) {
    return !placed.is_empty() && has_groups(sparse_subgraph(view.graph, placed));
  }
  const arma::mat sample = metric_sample(rows_at(view.coordinates, placed), most_grouped_points);
  return has_groups(EntropicAffinity{}.sparse_from_features(sample));
}

/// Views without groups must not push aside all those that have some.
void favor_groups(const std::vector<PlacedView>& views, bool any_agree, arma::vec& shares) {
  if (any_agree && shares.min() == 1.0) {
    return;
  }
  arma::uvec is_grouped(views.size());
  for (const arma::uword view : arma::uvec(arma::stable_sort_index(shares, "descend"))) {
    is_grouped[view] = shows_groups(views[view]) ? 1 : 0;
    if (is_grouped[view] == 1 && any_agree && shares[view] > 0.5) {
      return;
    }
  }
  if (arma::any(is_grouped)) {
    shares.clamp(0.0, share_without_groups);
    shares(arma::find(is_grouped)).ones();
  }
}

}  // namespace

double clumping(const arma::mat& points) {
  const arma::mat sample =
      metric_sample(rows_at(points, copies_among_rows(points).originals), most_clumping_points);
  if (sample.n_rows < 4) {
    return points.is_empty() || sample.n_rows == 1 ? 0.0 : 1.0;
  }
  const SerialBlas serial;
  const arma::rowvec deviations =
      arma::sqrt(arma::clamp(eigenvalues(arma::cov(sample)), 0.0, arma::datum::inf)).t();
  boost::random::mt19937_64 engine;
  // In few dimensions, the tails of a Gaussian would make any box look clumped.
  boost::random::uniform_real_distribution<double> uniform(-1.0, 1.0);
  arma::mat box(arma::size(sample), arma::fill::none);
  box.imbue([&] { return uniform(engine); });
  return square_to_neighbors(evened(box.each_row() % deviations)) / square_to_neighbors(sample);
}

arma::vec view_weights(const std::vector<PlacedView>& views) {
  const arma::uword count = views.size();
  LongStep step("weighing the views", count * (count - 1) / 2);
  arma::vec support(count);
  arma::vec repeats(count, arma::fill::ones);
  arma::vec clumps(count);
  arma::vec coverage(count);
  bool any_agree = false;
  for (arma::uword one = 0; one < count; ++one) {
    clumps[one] = std::min(views[one].clumping, most_clumping);
    coverage[one] = arma::mean(views[one].is_placed);
    for (arma::uword other = 0; other < one; ++other, step.advance()) {
      const Agreement forth = agreement(views[one], views[other]);
      const Agreement back = agreement(views[other], views[one]);
      const double repeated = repetition(views[one], views[other]);
      const double mutual = (1 - repeated) * (forth.value + back.value) / 2;
      const double by_chance = (forth.deviation + back.deviation) / 2;
      any_agree = any_agree || mutual > chance_margin * by_chance;
      for (const arma::uword view : {one, other}) {
        support[view] = std::max(support[view], mutual - by_chance);
        repeats[view] += repeated;
      }
    }
  }
  // Among unrelated views, only their own groups can tell the useful ones.
  if (!any_agree) {
    support = arma::clamp(clumps - 1.0, 0.0, arma::datum::inf) + chance_clumping;
  }
  arma::vec shares =
      arma::clamp(support / (any_agree ? full_agreement : 1.0) / support.max(), 0.0, 1.0);
  favor_groups(views, any_agree, shares);
  const arma::vec weights =
      arma::square(shares) % arma::pow(clumps, clumping_power) % coverage / repeats;
  return arma::normalise(weights.is_zero() ? arma::vec(arma::ones(count)) : weights, 1);
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/affinities/whitening.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword whitened_neighbors = 5;
/// Added to each variance of the neighbours' differences, as a share of a typical large one.
constexpr double whitening_ridge = 0.2;
constexpr arma::uword whitened_at_once = 512;
/// An unexplained step's squared length, as a share of the rise in squared distance from the
/// nearest neighbours to the next. Chosen on mixed tables, and on noise columns added in 2 to 60
/// dimensions.
constexpr double step_share_of_rise = 0.5;
/// Of the squared distance, where ties leave no rise.
constexpr double least_rise = 0.05;

/// Up to a rotation and a factor, and with a ridge. Empty if the scatter is zero.
arma::mat inverse_root_of(arma::mat scatter) {
  const SerialBlas serial;
  arma::vec variances = decompose_in_place(scatter);
  if (variances.max() <= 0.0) {
    return {};
  }
  variances /= variances.max();
  const double ridge = whitening_ridge * arma::dot(variances, variances) / arma::accu(variances);
  return scatter * arma::diagmat(1.0 / arma::sqrt(variances + ridge));
}

/// The differences between `points` that are neighbours when `placed` so.
class NeighborDifferences {
 public:
  NeighborDifferences(const arma::mat& points, const arma::mat& placed)
      : columns_(points.t()),
        count_(std::clamp<arma::uword>(points.n_rows / 10, 1, whitened_neighbors)),
        found_(neighbors_by_features(placed, {2 * count_, 2 * count_})) {}

  [[nodiscard]] arma::mat scatter() const {
    const arma::uword n = columns_.n_cols;
    arma::vec sizes(n);
    for_each_point([&](arma::uword point) {
      sizes[point] = arma::accu(arma::square(up_to_rank(point, count_)));
    });
    // An outlier's differences would outweigh all others.
    const double cap = arma::sort(sizes, "descend").eval()[outer_count(n)];
    std::vector sums((n / whitened_at_once) + 1, arma::mat(columns_.n_rows, columns_.n_rows));
    for_each_point([&](arma::uword point) {
      const arma::mat own = up_to_rank(point, count_);
      sums[point / whitened_at_once] +=
          (sizes[point] > cap ? cap / sizes[point] : 1.0) * own * own.t();
    });
    return std::accumulate(sums.begin() + 1, sums.end(), sums.front());
  }

  /// How much the squared distance usually grows from the nearest neighbours to as many again. A
  /// graph's weights fall on this scale, in any number of dimensions.
  [[nodiscard]] double rise(const arma::mat& whitening) const {
    if (columns_.n_cols <= 2 * count_) {
      return 0.0;
    }
    arma::vec rises(columns_.n_cols);
    for_each_point([&](arma::uword point) {
      const arma::rowvec squares =
          arma::sort(arma::sum(arma::square(whitening.t() * up_to_rank(point, 2 * count_))));
      const double nearest = arma::mean(squares.subvec(1, count_));
      const double next = arma::mean(squares.subvec(count_ + 1, 2 * count_));
      rises[point] = std::max(next - nearest, least_rise * next);
    });
    return arma::median(rises);
  }

 private:
  template <class Work>
  void for_each_point(const Work& work) const {
    for_each_block("whitening", columns_.n_cols, whitened_at_once, [&](auto first, auto end) {
      for (arma::uword point = first; point < end; ++point) {
        work(point);
      }
    });
  }

  /// A column for each neighbour, with ties and the point itself.
  [[nodiscard]] arma::mat up_to_rank(arma::uword point, arma::uword rank) const {
    const arma::uword first = found_.starts[point];
    const arma::uword count = found_.starts[point + 1] - first;
    const arma::vec distances(&found_.distances[first], count);
    const double reach = (1 + 1e-10) * arma::sort(distances).eval()[std::min(rank, count - 1)];
    const arma::uvec near =
        arma::uvec(&found_.neighbors[first], count)(arma::find(distances <= reach));
    return columns_.cols(near).eval().each_col() - columns_.col(point);
  }

  arma::mat columns_;
  arma::uword count_;
  Neighborhoods found_;
};

}  // namespace

void whiten_neighbors(Metric& metric, const arma::mat& points, arma::uword rounds,
                      StepLimits* limits) {
  arma::mat whitening = arma::eye(points.n_cols, points.n_cols);
  arma::mat whitened = points;
  metric.power = evening_power(points);
  for (arma::uword round = 0; round < rounds; ++round) {
    const NeighborDifferences differences(points, shorten_rows(whitened, metric.power));
    const arma::mat evened = inverse_root_of(differences.scatter());
    if (evened.is_empty()) {
      break;
    }
    whitening = limits == nullptr
                    ? evened
                    : limits->apply(evened, step_share_of_rise * differences.rise(evened));
    whitened = product_in_blocks(points, Form::plain, whitening);
    metric.power = evening_power(whitened);
  }
  metric.axes = product_in_blocks(metric.axes, Form::plain, whitening);
}

double evening_power(const arma::mat& points) {
  const SerialBlas serial;
  const double dimensions = effective_count(eigenvalues(points.t() * points));
  return dimensions > 2.0 ? 1.0 - (2.0 / dimensions) : 0.0;
}

double effective_count(const arma::vec& weights) {
  if (weights.max() <= 0.0) {
    return 0.0;
  }
  const arma::vec shares = weights / weights.max();
  return std::pow(arma::accu(shares), 2) / arma::dot(shares, shares);
}

}  // namespace gramsmith::detail

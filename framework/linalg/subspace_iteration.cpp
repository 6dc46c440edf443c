#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_real_distribution.hpp>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

namespace gramsmith::detail {
namespace {

constexpr int most_filter_rounds = 100;
constexpr double most_filter_degree = 200.0;
/// With the whole block this near to 1, filters need thousands of products.
constexpr double crowded_spectrum = 1e-3;

/// Ritz pairs in ascending order.
struct FilteredSubspace {
  arma::mat vectors;
  arma::mat products;
  arma::vec values;

  FilteredSubspace(const BlockProduct& times, const arma::mat& span) {
    arma::mat triangle;
    arma::qr_econ(vectors, triangle, span);
    products = times(vectors);
    arma::mat small = vectors.t() * products;
    values = decompose_in_place(small);
    vectors *= small;
    products *= small;
  }

  /// The largest among the top k pairs.
  [[nodiscard]] double residual(arma::uword k) const {
    const arma::mat errors =
        products.tail_cols(k) - vectors.tail_cols(k) * arma::diagmat(values.tail(k));
    return std::sqrt(arma::sum(arma::square(errors)).max());
  }
};

/// Damps [−1, cut] until the k-th pair has gained `gain` on it, as far as one round can.
arma::mat chebyshev_filter(const BlockProduct& times, const FilteredSubspace& space, arma::uword k,
                           double gain) {
  const double wanted = std::clamp(space.values[space.values.n_elem - k], -0.99, 1.0);
  // An eigenvalue with more copies than the block has columns would otherwise lie on the cut.
  const double cut = std::clamp(space.values[0], -0.999, wanted - 1e-4);
  const double centre = (cut - 1) / 2;
  const double radius = (cut + 1) / 2;
  const auto growth = [&](double value) { return std::acosh((value - centre) / radius); };
  // The top of the spectrum must not drown the k-th vector's digits.
  const double degree = std::min(
      {std::acosh(gain) / growth(wanted), std::acosh(1e7) / growth(1.0), most_filter_degree});
  arma::mat previous = space.vectors;
  arma::mat current = (space.products - centre * previous) / radius;
  for (int step = 1; step < degree; ++step) {
    previous = (2 / radius) * (times(current) - centre * current) - previous;
    previous.swap(current);
  }
  return current;
}

}  // namespace

arma::mat seeded_block(arma::uword rows, arma::uword columns) {
  boost::random::mt19937 engine;
  boost::random::uniform_real_distribution<double> uniform(-1.0, 1.0);
  arma::mat block(rows, columns, arma::fill::none);
  block.imbue([&] { return uniform(engine); });
  return block;
}

TopEigenvectors filtered_eigenvectors(const BlockProduct& times, arma::uword n, arma::uword k,
                                      double residual, std::function<BlockProduct()> invert) {
  arma::mat span = seeded_block(n, std::min(n, k + (k / 2) + 10));
  BlockProduct inverse;
  for (int round = 0;; ++round) {
    const FilteredSubspace space(times, span);
    // A residual that is not small beside the gap leaves the vectors mixed with the rest.
    const double gap = space.values[space.values.n_elem - k] - space.values[0];
    const bool is_crowded = 1.0 - space.values[0] < crowded_spectrum;
    const double excess =
        space.residual(k) / (is_crowded ? std::clamp(1e-3 * gap, 1e-12, residual) : residual);
    if (excess <= 1.0 || round == most_filter_rounds) {
      return {arma::fliplr(space.vectors.tail_cols(k)), excess <= 1.0};
    }
    if (is_crowded && invert) {
      inverse = std::exchange(invert, nullptr)();
    }
    span = inverse ? inverse(space.vectors) : chebyshev_filter(times, space, k, 4 * excess);
  }
}

}  // namespace gramsmith::detail

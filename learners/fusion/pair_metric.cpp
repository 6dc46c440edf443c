#include <algorithm>
#include <cmath>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/learners/fusion/pair_metric.hpp>

namespace gramsmith::detail {
namespace {

constexpr arma::uword random_pairs = 2'000;
constexpr int trust_rounds = 20;
/// The prior for the share of wrong pairs, and how many pairs it is worth.
constexpr double expected_wrong = 0.1;
constexpr double prior_pairs = 10.0;
constexpr double most_wrong = 0.3;
/// A direction in which the pairs differ as much as any two points keeps this to the power below.
constexpr double least_relevance = 0.02;
constexpr double relevance_power = 0.25;

arma::mat differences_of(const arma::mat& points, const std::vector<Pair>& pairs) {
  arma::mat differences(pairs.size(), points.n_cols);
  for (arma::uword row = 0; row < pairs.size(); ++row) {
    differences.row(row) = points.row(pairs[row].first) - points.row(pairs[row].second);
  }
  return differences;
}

/// With a ridge that fades as the pairs outnumber the dimensions.
arma::mat whitening_of(arma::mat differences, const arma::vec& weights) {
  const double count = arma::accu(weights);
  const auto dimensions = static_cast<double>(differences.n_cols);
  differences.each_col() %= arma::sqrt(weights / count);
  arma::mat within = product_in_blocks(differences, Form::transposed, differences);
  const double size = std::max(arma::trace(within), 1e-9);
  within.diag() += size * ((1 / (count + dimensions)) + (1e-3 / dimensions));
  const SerialBlas serial;
  const arma::vec variances = decompose_in_place(within);
  return within.each_row() / arma::sqrt(variances).t();
}

/// For each pair, the share of random pairs that lie closer, under the metric of the other pairs.
arma::vec ranks_among_random(const arma::mat& points, const std::vector<Pair>& same) {
  boost::random::mt19937_64 engine;
  boost::random::uniform_int_distribution<arma::uword> any_point(0, points.n_rows - 1);
  std::vector<Pair> random(random_pairs);
  std::ranges::generate(random, [&] { return Pair{any_point(engine), any_point(engine)}; });
  const arma::mat whitening = whitening_of(differences_of(points, same), arma::ones(same.size()));
  const auto squares_of = [&](const std::vector<Pair>& pairs) -> arma::vec {
    return arma::sum(
        arma::square(product_in_blocks(differences_of(points, pairs), Form::plain, whitening)), 1);
  };
  const arma::vec usual = arma::sort(squares_of(random));
  return squares_of(same).transform([&](double square) {
    // Sherman and Morrison's formula takes the pair out of the metric.
    const double left_out = square / (1 - (square / static_cast<double>(same.size())));
    const auto closer = std::ranges::lower_bound(usual, left_out) - usual.begin();
    return (static_cast<double>(closer) + 0.5) / (random_pairs + 1);
  });
}

}  // namespace

// EM for a mixture: the ranks of right pairs follow Beta(1, b), and those of wrong ones are
// uniform.
arma::vec trust_in_pairs(const arma::mat& points, const std::vector<Pair>& same) {
  const arma::vec ranks = ranks_among_random(points, same);
  arma::vec is_right = arma::ones(ranks.n_elem);
  double wrong = expected_wrong;
  for (int round = 0; round < trust_rounds; ++round) {
    const double mean = (arma::dot(is_right, ranks) + 0.02) / (arma::accu(is_right) + 0.2);
    const double b = (1 / std::min(mean, 0.45)) - 1;
    const arma::vec density = (1 - wrong) * b * arma::pow(1 - ranks, b - 1);
    is_right = density / (density + wrong);
    wrong = std::min((arma::accu(1 - is_right) + (prior_pairs * expected_wrong)) /
                         (static_cast<double>(ranks.n_elem) + prior_pairs),
                     most_wrong);
  }
  // Squared, since a wrong pair does more harm than a right one does good.
  return arma::clamp(arma::square(is_right), 1e-9, 1.0);
}

arma::mat axes_of_pairs(const arma::mat& points, const std::vector<Pair>& same,
                        const arma::vec& trust) {
  const arma::mat whitening = whitening_of(differences_of(points, same), trust);
  const arma::mat scatter = product_in_blocks(points, Form::transposed, points);
  const SerialBlas serial;
  arma::mat between = whitening.t() * scatter * whitening * 2 / static_cast<double>(points.n_rows);
  const arma::vec ratios = arma::clamp(decompose_in_place(between), 1.0, arma::datum::inf);
  between.each_row() %=
      arma::pow(arma::clamp(1.0 - 1.0 / ratios, least_relevance, 1.0), relevance_power).t();
  return whitening * between;
}

}  // namespace gramsmith::detail

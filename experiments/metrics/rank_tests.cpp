#include <algorithm>
#include <cmath>

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>

#include <gramsmith/experiments/metrics/rank_tests.hpp>

namespace gramsmith::detail {
namespace {

constexpr double tie_tolerance = 1e-12;
constexpr arma::uword most_exact_differences = 50;

/// The chance that ranks with random signs have a positive sum of at most `sum`.
double exact_lower_tail(const arma::vec& ranks, double sum) {
  // Shared ranks are multiples of a half.
  arma::vec chances(std::lround(2 * sum) + 1);
  chances[0] = 1.0;
  for (const double rank : ranks) {
    if (const auto step = static_cast<arma::uword>(std::lround(2 * rank)); step < chances.n_elem) {
      chances.tail(chances.n_elem - step) += arma::vec(chances.head(chances.n_elem - step));
    }
    chances /= 2;
  }
  return arma::accu(chances);
}

}  // namespace

arma::vec ranks_of(const arma::vec& values) {
  const arma::uvec order = arma::stable_sort_index(values);
  arma::vec ranks(values.n_elem);
  for (arma::uword first = 0, end = 0; first < order.n_elem; first = end) {
    while (end < order.n_elem && values[order[end]] - values[order[first]] <= tie_tolerance) {
      ++end;
    }
    ranks(order.subvec(first, end - 1)).fill(static_cast<double>(first + 1 + end) / 2);
  }
  return ranks;
}

double friedman_p(const arma::mat& ranks) {
  const auto freedom = static_cast<double>(ranks.n_cols - 1);
  const arma::mat centred = ranks - ((freedom + 2) / 2);
  const double spread = arma::accu(arma::square(centred));
  if (spread == 0.0) {
    return 1.0;
  }
  const double statistic = freedom * arma::accu(arma::square(arma::sum(centred))) / spread;
  return boost::math::cdf(boost::math::complement(boost::math::chi_squared(freedom), statistic));
}

SignedRankTest wilcoxon(const arma::vec& differences) {
  const arma::vec nonzero = differences(arma::find(arma::abs(differences) > tie_tolerance));
  const arma::vec ranks = ranks_of(arma::abs(nonzero));
  const double balance = arma::dot(ranks, arma::sign(nonzero));
  const double tail =
      ranks.n_elem <= most_exact_differences
          ? exact_lower_tail(ranks, (arma::accu(ranks) - std::abs(balance)) / 2)
          : boost::math::cdf(boost::math::normal(), -std::abs(balance) / arma::norm(ranks));
  return {balance, std::min(1.0, 2 * tail)};
}

}  // namespace gramsmith::detail

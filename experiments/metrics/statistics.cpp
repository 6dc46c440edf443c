#include <algorithm>
#include <cmath>

#include <armadillo>
#include <boost/math/distributions/students_t.hpp>

#include <gramsmith/experiments/metrics/statistics.hpp>

namespace gramsmith::detail {
namespace {

/// How much the mean over all possible trials would vary between data sets of this size.
double variance_between_data_sets(double mean, double variance, const Resampling& resampling) {
  double between = variance * resampling.share / (1.0 - resampling.share);
  // With few labels, the trials vary by their labels and not by their test points.
  if (resampling.disagreement) {
    between = std::min(between, variance + (*resampling.disagreement / resampling.points));
  }
  // Trials may agree by chance, but the methods differ on at least this share of the points.
  const double differing = std::min(std::abs(mean), 1.0);
  return std::max(between, differing * (1.0 - differing) / resampling.points);
}

}  // namespace

Estimate estimate_of(const Series& values) {
  std::vector<double> present;
  for (const auto& value : values) {
    if (value) {
      present.push_back(*value);
    }
  }
  const arma::vec numbers(present);
  Estimate estimate{present.size(), present.empty() ? 0.0 : arma::mean(numbers)};
  if (estimate.count > 1) {
    estimate.deviation = arma::stddev(numbers);
  }
  return estimate;
}

PairedTest paired_test(const Series& differences, const Resampling& resampling) {
  const auto [count, mean, deviation] = estimate_of(differences);
  PairedTest test{count, mean};
  if (!deviation) {
    return test;
  }
  const boost::math::students_t student(static_cast<double>(count - 1));
  double error = *deviation / std::sqrt(count);
  if (resampling.share < 1.0) {
    error = std::sqrt((error * error) +
                      variance_between_data_sets(mean, *deviation * *deviation, resampling));
    const double statistic = std::abs(mean) / std::max(error, 1e-100);
    test.p = 2 * boost::math::cdf(boost::math::complement(student, statistic));
  }
  test.margin = boost::math::quantile(student, 1 - (significance_level / 2)) * error;
  return test;
}

std::vector<double> holm(const std::vector<double>& p, std::size_t family) {
  std::vector<double> corrected(p.size());
  std::size_t left = std::max(family, p.size());
  double highest = 0.0;
  for (const arma::uword test : arma::uvec(arma::stable_sort_index(arma::vec(p)))) {
    highest = std::max(highest, std::min(1.0, static_cast<double>(left--) * p[test]));
    corrected[test] = highest;
  }
  return corrected;
}

}  // namespace gramsmith::detail

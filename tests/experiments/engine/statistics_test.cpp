#include <cmath>
#include <numbers>

#include <gramsmith/experiments/metrics/rank_tests.hpp>
#include <gramsmith/experiments/metrics/statistics.hpp>

#include "support/checks.hpp"

namespace gramsmith::detail {
namespace {

using test::near;
using test::required;

TEST_CASE("an interval is Student's, widened by the overlap of the trials") {
  // With one degree of freedom the quantile is tan(0.475π).
  const double quantile = std::tan(0.475 * std::numbers::pi);
  const Series two{0.1, std::nullopt, 0.3};
  const auto error = [&](const Series& differences, const Resampling& resampling) {
    return required(paired_test(differences, resampling).margin) / quantile;
  };
  CHECK(paired_test(two, {100, 1.0}).count == 2);
  CHECK(error(two, {100, 1.0}) == near(0.1, 1e-12));
  CHECK(!paired_test(two, {100, 1.0}).p);
  CHECK(error(two, {100, 0.8}) == near(std::sqrt(0.02 * (0.5 + 4)), 1e-12));
  CHECK(!paired_test({1.0}, {100, 0.8}).margin);

  // With one label in a hundred the overlap would be 99.
  CHECK(error(two, {100, 0.99, 0.5}) == near(std::sqrt((0.02 * 1.5) + 0.005), 1e-12));
  // One point in a hundred is no evidence, however often the trials agree on it.
  CHECK(error({0.01, 0.01}, {100, 0.8}) == near(std::sqrt(0.01 * 0.99 / 100), 1e-12));
  CHECK(paired_test({0.0, 0.0}, {100, 0.8}).p == 1.0);
}

TEST_CASE("Wilcoxon's test counts the signs that are as extreme") {
  CHECK(wilcoxon(arma::regspace(1, 30)).p == near(std::pow(2.0, -29), 1e-12));
  // Negative sums of 0, 1, 2, 3 and 1 + 2, on either side.
  CHECK(wilcoxon({1, 2, -3, 4, 5, 6, 0}).p == near(10.0 / 64, 1e-12));
  CHECK(wilcoxon({0.0, 0.0}).p == 1.0);
  CHECK(friedman_p(arma::mat(4, 3, arma::fill::value(2.0))) == 1.0);
}

TEST_CASE("Holm's correction never puts a larger p-value below a smaller") {
  CHECK(holm({0.25, 0.125, 0.15625}) == std::vector{0.375, 0.375, 0.375});
  CHECK(holm({0.5, 0.125}, 4) == std::vector{1.0, 0.5});
}

}  // namespace
}  // namespace gramsmith::detail

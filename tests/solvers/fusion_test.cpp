// Fused blocks against the same sets kept apart, and against optimality conditions.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

template <class... Sets>
void check_one_projection(const Sets&... sets) {
  using Solver = SplittingALM<Frobenius, Sets...>;
  static_assert(Solver::blocks == 1);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const arma::mat input = std::pow(3.0, static_cast<double>(seed)) / 5 * signed_matrix(9, seed);
    const Result fused = Solver{sets...}.solve(input);
    const Result apart =
        typename Solver::template Using<Unfused>{sets...}.solve(input, {.tolerance = 1e-9});
    CHECK(fused.iterations() == 1);
    CHECK(apart.status() == Status::optimal);
    CHECK(relative_error(fused.graph(), apart.graph()) < 1e-8);
  }
}

TEST_CASE("any mix of convex spectral sets is one exact projection") {
  check_one_projection(PSD{}, Trace{3.0});
  check_one_projection(Trace{1.0}, TraceNormBall{3.0}, FrobeniusBall{1.2});
  check_one_projection(FrobeniusBall{1.5}, user::EigenvaluesAtMost{0.8}, Fantope{3.0});
  check_one_projection(EigenvalueBounds{-0.2, 2.0}, Bistochastic{}, Trace{2.5}, TraceNormBall{3.5});
}

TEST_CASE("sparse answers get their row sums from both steps, and are still the optimum") {
  const arma::mat input =
      KnnAffinity{6}.from_features(detail::blobs(90, 3, 2.5, 0).features) + arma::eye(90, 90) / 4;
  // BBS's answer is positive definite here, so it is the optimum with that set too.
  const arma::mat expected = BBS{}.solve(input).graph();
  REQUIRE(arma::eig_sym(expected).min() > 0.0);
  const Result result = SemidefiniteSpectral{}.solve(input, {.tolerance = 1e-5});
  CHECK(relative_error(result.graph(), expected) < 3e-5);
  CHECK(relative_error(arma::sum(result.graph(), 1), arma::ones(90)) < 1e-12);
  CHECK_FALSE(result.constraints()[0].active);
  CHECK(result.constraints()[2].active);
}

TEST_CASE("sets that meet in a single point are not called infeasible") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const WeightedFrobenius objective{arma::exp(signed_matrix(12, seed + 100))};
    const auto sets = EigenvalueBounds{-0.1, 1.2} & Bistochastic{} & Nonnegative{} & UnitDiagonal{};
    const Result result =
        forge(arma::abs(signed_matrix(12, seed)), objective, sets, {.tolerance = 1e-6});
    CHECK(result.status() == Status::optimal);
    CHECK(relative_error(result.graph(), arma::eye(12, 12)) < 3e-6);
  }
}

}  // namespace
}  // namespace gramsmith::test

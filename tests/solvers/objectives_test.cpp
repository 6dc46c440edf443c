#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("zero weights let the sets fill in missing entries") {
  const arma::mat whole = cliques(2, 4);
  arma::mat seen = arma::ones(8, 8);
  seen(0, 1) = seen(1, 0) = seen(2, 6) = seen(6, 2) = 0.0;
  const arma::mat input = whole % seen + 50 * (1 - seen);
  const Result result = forge(input, WeightedFrobenius{seen}, PSD{}, {.tolerance = 1e-5});
  CHECK(result.status() == Status::optimal);
  CHECK(relative_error(result.graph(), whole) < 1e-3);
}

TEST_CASE("the l1 distance ignores an outlier that drags the Frobenius one") {
  const arma::mat clean = cliques(2, 5);
  arma::mat input = clean;
  input(0, 7) = input(7, 0) = 9.0;
  const auto sets = PSD{} & UnitDiagonal{};
  CHECK(relative_error(forge(input, L1Distance{}, sets, {.tolerance = 1e-6}).graph(), clean) <
        1e-5);
  CHECK(relative_error(forge(input, sets).graph(), clean) > 0.1);
}

TEST_CASE("a linear objective over the Fantope gives the top eigenvectors' projector") {
  const arma::mat input = signed_matrix(8, 3);
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, input);
  const Result result = forge(input, Linear{}, Fantope{3.0}, {.tolerance = 1e-7});
  CHECK(relative_error(result.graph(), vectors.tail_cols(3) * vectors.tail_cols(3).t()) < 1e-6);
  CHECK(result.objective() == near(-arma::accu(values.tail(3)), 1e-6));
}

TEST_CASE("an objective with no minimum, or an input that it cannot take, is refused") {
  CHECK_REJECTS(forge(cycle(5), Linear{}, PSD{} & Nonnegative{}), "no minimum");
  CHECK_REJECTS(forge(cycle(5), Linear{}, Nonnegative{}), "no minimum");
  CHECK_REJECTS(KLBistochastic{}.solve(signed_matrix(4, 0)), "nonnegative");
  CHECK_REJECTS(WeightedFrobenius{-cycle(4)}, "nonnegative");
  CHECK_REJECTS(WeightedFrobenius{arma::zeros(4, 4)}, "all zero");
}

TEST_CASE("a conflict with the zeros that the KL divergence keeps names its domain") {
  const Result result = forge(cycle(4), KLDivergence{}, UnitDiagonal{});
  CHECK(result.conflict() == std::vector<std::string>{"unit-diagonal", "the domain of kl"});
  CHECK(result.constraints().size() == 1);
}

}  // namespace
}  // namespace gramsmith::test

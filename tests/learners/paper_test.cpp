// The claims of docs/paper.md.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/twins.hpp"

namespace gramsmith::test {
namespace {

constexpr double ball_radius = 3.0;

arma::mat naive_ball(const arma::mat& matrix) {
  // The positive and the negative part, side by side, share the radius.
  const arma::uword n = matrix.n_rows;
  const arma::mat parts =
      naive_spectral(arma::kron(arma::mat{{1, 0}, {0, -1}}, matrix), ball_radius);
  return parts.submat(0, 0, n - 1, n - 1) - parts.submat(n, n, (2 * n) - 1, (2 * n) - 1);
}

/// Algorithm 1, line by line. `sign` is that of the multipliers in the step for G.
arma::mat algorithm_one(const arma::mat& input, int iterations, double sign) {
  arma::mat x = input;
  arma::mat y = input;
  arma::mat lambda(arma::size(input));
  arma::mat sigma(arma::size(input));
  arma::mat graph;
  double mu = 1.0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    graph = naive_nonnegative((2 * input + mu * (x + y) + sign * (lambda + sigma)) / (2 + 2 * mu));
    x = naive_spectral(graph + lambda / mu, arma::datum::inf);
    y = naive_ball(graph + sigma / mu);
    lambda -= mu * (x - graph);
    sigma -= mu * (y - graph);
    mu *= 1.1;
  }
  return graph;
}

TEST_CASE("the paper's policies take the steps of Algorithm 1 with its signs corrected") {
  const arma::mat input = neighbor_graph(16, 0);
  const PaperAlgorithm<NLK> solver{TraceNormBall{ball_radius}};
  for (const int steps : {1, 2, 12}) {
    const Result result = solver.solve(input, {.max_iterations = static_cast<std::size_t>(steps)});
    // Its first step for G returns W, and is not counted.
    arma::mat expected = algorithm_one(input, steps + 1, -1.0);
    // The result's diagonal is raised to make it PSD.
    expected.diag() = arma::max(expected.diag(), result.graph().diag());
    CHECK(relative_error(result.graph(), expected) < 1e-12);
  }
  CHECK(relative_error(algorithm_one(input, 1, -1.0), input) < 1e-15);
}

TEST_CASE("with its printed signs Algorithm 1 diverges") {
  const arma::mat input = neighbor_graph(16, 0);
  CHECK(relative_error(algorithm_one(input, 40, 1.0), input) > 1e3);
}

TEST_CASE("a geometric penalty stalls short of the optimum, and says so") {
  const arma::mat input = neighbor_graph(40, 0);
  const TraceNormBall ball{ball_radius};
  const arma::mat optimum = NLK{ball}.solve(input, {.tolerance = 1e-6}).graph();
  CHECK(relative_error(PaperAlgorithm<NLK>{ball}.solve(input).graph(), optimum) < 1e-3);
  const Result hasty = PaperAlgorithm<NLK>{ball, GeometricPenalty{.growth = 2.0}}.solve(input);
  CHECK(relative_error(hasty.graph(), optimum) > 3e-3);
  CHECK(hasty.status() == Status::stationary);
}

}  // namespace
}  // namespace gramsmith::test

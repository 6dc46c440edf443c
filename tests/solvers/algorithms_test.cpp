// Which algorithm runs, and that policies tune it without choosing it.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("a result names the algorithm that ran") {
  const arma::mat small = signed_matrix(20, 0);
  CHECK(BBS{}.solve(small).algorithm() == Algorithm::projection);
  CHECK(NLK{}.solve(small).algorithm() == Algorithm::admm);
  CHECK(NearestCorrelation{}.solve(small).algorithm() == Algorithm::newton);
  CHECK(NLK{TraceNormBall{3.0}}.solve(neighbor_graph(210, 0)).algorithm() == Algorithm::factored);
  CHECK(to_string(Algorithm::factored) == "factored");
}

TEST_CASE("a penalty schedule tunes the factored iteration, and does not replace it") {
  const arma::mat input = neighbor_graph(210, 0);
  const TraceNormBall ball{3.0};
  const arma::mat optimum = NLK{ball}.solve(input, {.tolerance = 1e-5}).graph();
  const auto check = [&](const auto& schedule) {
    std::vector<Progress> history;
    const Result result = NLK{ball, schedule}.solve(input, {.observer = [&](const Progress& now) {
                                                      history.push_back(now);
                                                      return Control::proceed;
                                                    }});
    CHECK(result.algorithm() == Algorithm::factored);
    CHECK(result.status() == Status::optimal);
    CHECK(relative_error(result.graph(), optimum) < 2e-3);
    CHECK(history.at(0).penalty == schedule.initial);
    CHECK(history.at(2).penalty == schedule.next_penalty(history.at(1).penalty, history.at(0)));
  };
  check(LinearPenalty{});
  check(LinearPenalty{.initial = 3.0, .slope = 0.5});
  check(BalancedPenalty{});
  check(GeometricPenalty{.growth = 1.05});
}

TEST_CASE("Newton's method says that it has no use for a penalty schedule") {
  const arma::mat input = signed_matrix(20, 0);
  const Result plain = NearestCorrelation{}.solve(input);
  const Result scheduled = NearestCorrelation::Using<BalancedPenalty>{}.solve(input);
  CHECK(plain.warnings().empty());
  CHECK(identical(scheduled.graph(), plain.graph()));
  CHECK_MENTIONS(scheduled.warnings().at(0), "the penalty schedule was not used");
  const Result asked =
      NearestCorrelation::Using<BalancedPenalty>{}.solve(input, {.eigensolver = Eigensolver::full});
  CHECK(asked.algorithm() == Algorithm::admm);
  CHECK(asked.warnings().empty());
}

TEST_CASE("Newton's method is next in line if the factored iteration foresees too high a rank") {
  const arma::mat input = neighbor_graph(210, 0) + arma::eye(210, 210);
  const Result result = NearestCorrelation{}.solve(input);
  CHECK(result.algorithm() == Algorithm::newton);
  CHECK(result.status() == Status::optimal);
}

}  // namespace
}  // namespace gramsmith::test

// Limits, observers, warm starts, policies and bad input.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

Observer recorder(std::vector<Progress>& history) {
  return [&history](const Progress& progress) {
    history.push_back(progress);
    return Control::proceed;
  };
}

TEST_CASE("a limit is never reported as success") {
  const arma::mat input = neighbor_graph(20, 0);
  const Result counted = NLK{}.solve(input, {.max_iterations = 3});
  CHECK(counted.status() == Status::iteration_limit);
  CHECK(counted.iterations() == 3);
  CHECK(counted.graph().min() >= 0.0);

  const Result timed = NLK{}.solve(input, {.time_limit = 0.0});
  CHECK(timed.status() == Status::time_limit);
  CHECK(timed.iterations() == 1);

  const Result stopped =
      NLK{}.solve(input, {.observer = [](const Progress& progress) {
                    return progress.iteration == 2 ? Control::stop : Control::proceed;
                  }});
  CHECK(to_string(stopped.status()) == "interrupted");
  CHECK(stopped.iterations() == 2);
}

TEST_CASE("an observer sees every iteration") {
  std::vector<Progress> history;
  const Result result = NLK{}.solve(neighbor_graph(20, 0), {.observer = recorder(history)});
  REQUIRE(history.size() == result.iterations());
  for (std::size_t k = 1; k < history.size(); ++k) {
    CHECK(history[k].iteration == k + 1);
    CHECK(history[k].lower_bound >= history[k - 1].lower_bound);
    CHECK(history[k - 1].error_estimate > 1e-3);
  }
  CHECK(history.back().error_estimate <= 1e-3);
  CHECK(history.back().objective == near(result.objective(), 1e-12));
}

TEST_CASE("a warm start reaches the same optimum in fewer iterations") {
  const arma::mat input = neighbor_graph(40, 0);
  const Result nearby = NLK{TraceNormBall{3.0}}.solve(input);
  const NLK solver{TraceNormBall{3.05}};
  const Result warm = solver.solve(input, {.warm_start = &nearby});
  CHECK(warm.iterations() < solver.solve(input).iterations());
  CHECK(relative_error(warm.graph(), solver.solve(input, {.tolerance = 1e-6}).graph()) < 1e-3);
}

TEST_CASE("a warm start from an unrelated problem does not change the answer") {
  const arma::mat input = neighbor_graph(20, 0);
  const arma::mat optimum = NLK{}.solve(input, {.tolerance = 1e-6}).graph();
  const arma::mat other = signed_matrix(20, 1);
  for (const Result& start : {BBS{}.solve(other), NLK{}.solve(other, {.tolerance = 1e-6}),
                              NLK::Using<Unfused>{}.solve(other)}) {
    CHECK(relative_error(NLK{}.solve(input, {.warm_start = &start}).graph(), optimum) < 1e-3);
  }
}

struct FixedPenalty {
  double initial = 1.0;
  static double next_penalty(double penalty, const Progress& /*last*/) { return penalty; }
};

struct StopAfter {
  std::size_t iterations = 1;
  [[nodiscard]] bool should_stop(const Progress& last, double /*tolerance*/) const {
    return last.iteration >= iterations;
  }
};

TEST_CASE("a user's penalty schedule and stop rule drive the iteration") {
  std::vector<Progress> history;
  const Result result = NLK::Using<FixedPenalty, StopAfter>{StopAfter{3}, FixedPenalty{7.0}}.solve(
      neighbor_graph(20, 0), {.observer = recorder(history)});
  REQUIRE(history.size() == 3);
  CHECK(history.back().penalty == 7.0);
  CHECK(result.status() == Status::stationary);
}

TEST_CASE("a default policy takes parameters without being listed") {
  std::vector<Progress> history;
  const Options options{.max_iterations = 2, .observer = recorder(history)};
  CHECK(NLK{LinearPenalty{2.0, 5.0}}.solve(neighbor_graph(20, 0), options).iterations() == 2);
  CHECK(history.at(0).penalty == 2.0);
  CHECK(history.at(1).penalty == 7.0);
}

TEST_CASE("an asymmetric input is replaced by its symmetric part") {
  const arma::mat input = neighbor_graph(8, 0);
  arma::mat skewed = input;
  skewed(1, 4) += 1e-12;
  CHECK(NLK{}.solve(skewed).warnings().empty());
  skewed(1, 4) += 0.25;
  skewed(4, 1) -= 0.25;
  const Result result = NLK{}.solve(skewed);
  CHECK_MENTIONS(result.warnings().at(0), "(2, 5)");
  CHECK(relative_error(result.graph(), NLK{}.solve(input).graph()) < 1e-9);
}

TEST_CASE("bad input names its cause") {
  const arma::mat good = arma::eye(3, 3);
  arma::mat bad = good;
  bad(2, 1) = arma::datum::nan;
  CHECK_REJECTS(NLK{}.solve(bad), "row 3, column 2");
  CHECK_REJECTS(NLK{}.solve(arma::ones(2, 3)), "2 rows and 3 columns");
  CHECK_REJECTS(NLK{}.solve(arma::mat()), "empty");
  CHECK_REJECTS(NLK{}.solve(1e200 * good), "rescale");
  CHECK_REJECTS(NLK{}.solve(good, {.tolerance = 0.0}), "tolerance");
  CHECK_REJECTS(NLK{}.solve(good, {.max_iterations = 0}), "iteration limit");
  CHECK_REJECTS(NLK{}.solve(good, {.time_limit = -1.0}), "time limit");
  CHECK_REJECTS(NLK{LinearPenalty{.initial = -1.0}}.solve(good), "penalty");
  const Result small = NLK{}.solve(arma::eye(2, 2));
  CHECK_REJECTS(NLK{}.solve(good, {.warm_start = &small}), "2 points and the input 3");
}

struct Shrinks {
  static constexpr std::string_view name = "shrinks";
  static void project(arma::mat& matrix) { matrix.shed_row(0); }
};

TEST_CASE("a set that returns nonsense is named") {
  const arma::mat input = arma::eye(3, 3);
  CHECK_REJECTS(forge(input, Shrinks{}), "shrinks");
  CHECK_REJECTS(forge(input, user::RowSums{{1.0, NAN, 1.0}}), "row-sums");
  CHECK_REJECTS(forge(input, user::AtMost{NAN}), "at-most");
}

}  // namespace
}  // namespace gramsmith::test

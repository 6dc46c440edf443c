// Factored storage, against the dense iteration at a far tighter tolerance.
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

Options forcing_factors(double tolerance = 1e-3) {
  return {.tolerance = tolerance, .storage = Storage::factored};
}

template <class Solver>
void check_against_dense(const Solver& solver, const arma::mat& input,
                         const Options& options = forcing_factors()) {
  const Result expected = solver.solve(input, {.tolerance = options.tolerance / 20,
                                               .eigensolver = Eigensolver::full,
                                               .storage = Storage::dense});
  const Result found = solver.solve(arma::sp_mat(input), options);
  REQUIRE(found.factored());
  CHECK(found.status() == Status::optimal);
  CHECK(relative_error(found.graph(), expected.graph()) < 2 * options.tolerance);
  CHECK(found.objective() == near(arma::accu(arma::square(found.graph() - input)), 1e-9));
  CHECK(required(found.lower_bound()) <= expected.objective() * (1 + 1e-6));
  CHECK(required(found.lower_bound()) == near(expected.objective(), 2e-3));
  CHECK(relative_error(found.factor() * found.factor().t(), found.graph()) < options.tolerance);
  for (std::size_t set = 0; set < expected.constraints().size(); ++set) {
    CAPTURE(set);
    CHECK(found.constraints()[set].violation < options.tolerance);
    CHECK(found.constraints()[set].active == expected.constraints()[set].active);
  }
}

TEST_CASE("factored NLK agrees with dense NLK at a low and a high rank, in either precision") {
  const arma::mat input = neighbor_graph(210, 0);
  check_against_dense(NLK{TraceNormBall{3.0}}, input);
  check_against_dense(NLK{}, input);
  Options precise = forcing_factors(2e-4);
  precise.precision = Precision::full;
  check_against_dense(NLK{TraceNormBall{6.0}}, input, precise);
}

TEST_CASE("factored storage takes labels, row sums, pinned entries and a user's sets") {
  const arma::mat input = neighbor_graph(150, 1);
  const LabelZero labels{Labels(detail::blobs(150, 3, 2.5, 1).some_labels())};
  const TraceNormBall ball{5.0};
  check_against_dense(NLKSemi{ball, labels}, input);
  check_against_dense(NLKSemi::With<Bistochastic>{ball, labels}, input);
  check_against_dense(NearestCorrelation{}, input);
  check_against_dense(
      NLK::With<user::AtMost, user::EigenvaluesAtMost>{ball, user::AtMost{0.03},
                                                       user::EigenvaluesAtMost{0.3}},
      input);
}

TEST_CASE("factored storage takes any size and scale") {
  for (const arma::uword n : {1U, 2U, 9U}) {
    CAPTURE(n);
    const arma::mat input = signed_matrix(n, n) + 3 * arma::eye(n, n);
    for (const double scale : {1e-60, 1.0, 1e60}) {
      const NLK solver{TraceNormBall{scale}};
      CHECK(relative_error(
                solver.solve(arma::mat(scale * input), forcing_factors()).graph(),
                scale * NLK{TraceNormBall{1.0}}.solve(input, {.tolerance = 1e-6}).graph()) < 2e-3);
    }
  }
  CHECK(NLK{TraceNormBall{0.0}}.solve(neighbor_graph(210, 0)).graph().is_zero());
  CHECK(NLK{TraceNormBall{1.0}}.solve(arma::sp_mat(210, 210)).graph().is_zero());
}

TEST_CASE("components share the radius and stay apart") {
  arma::mat input(260, 260);
  input.submat(0, 0, 199, 199) = neighbor_graph(200, 2);
  input.submat(200, 200, 258, 258) = neighbor_graph(59, 3);
  const arma::uvec order = permutation(260, 0);
  const NLK solver{TraceNormBall{4.0}};
  check_against_dense(solver, input(order, order));
  CHECK(solver.solve(input).graph().submat(200, 0, 259, 199).is_zero());
}

TEST_CASE("factored storage finds every copy of a repeated eigenvalue") {
  // Each clique's eigenvalue of 1 is cut to an even share of the radius.
  const arma::mat input = cliques(60, 5) / 5;
  const Result result = NLK{TraceNormBall{6.0}}.solve(input);
  CHECK(result.factored());
  CHECK(relative_error(result.graph(), input / 10) < 1e-5);
  check_against_dense(NLK{TraceNormBall{2.0}}, cycle(240) / 2);
}

TEST_CASE("storage is factored by itself only where that pays") {
  const arma::mat input = neighbor_graph(210, 0);
  const NLK solver{TraceNormBall{3.0}};
  const auto factored = [](const auto& any, const arma::mat& matrix, Options options = {}) {
    options.max_iterations = 2;
    return any.solve(matrix, options).factored().has_value();
  };
  CHECK(factored(solver, input));
  CHECK(!factored(solver, input, {.storage = Storage::dense}));
  CHECK(!factored(solver, input, {.tolerance = 1e-6}));
  CHECK(!factored(solver, input + 0.01));
  CHECK(!factored(solver, neighbor_graph(60, 0)));
  CHECK(!factored(NLK{TraceNormBall{1e4}}, input + arma::eye(210, 210)));
  CHECK(!factored(NLK::With<Box>{TraceNormBall{3.0}, Box{1e-3, 1.0}}, input));
  CHECK(factored(solver, input, {.tolerance = 1e-6, .memory_limit = 1.5e6}));
  CHECK_REJECTS(solver.solve(input, {.memory_limit = 1e4}), "a factor of rank");
}

TEST_CASE("factored storage is refused with its reason, and leaves conflicts to dense storage") {
  const arma::mat input = neighbor_graph(210, 0);
  CHECK_REJECTS(BBS{}.solve(input, forcing_factors()), "factored storage needs");
  const NLK::With<Box> dense_answer{TraceNormBall{3.0}, Box{1e-3, 1.0}};
  CHECK_REJECTS(dense_answer.solve(input, forcing_factors()), "most entries be zero");
  const NLK::With<Bistochastic> conflicting{TraceNormBall{0.5}};
  CHECK(conflicting.solve(input).status() == Status::infeasible);
  CHECK_REJECTS(conflicting.solve(input, forcing_factors()), "do not conflict");
}

TEST_CASE("the factor of many components is refused at once if it does not fit") {
  const NLK solver{TraceNormBall{6.0}};
  CHECK_REJECTS(solver.solve(arma::sp_mat(cliques(100, 3)), {.memory_limit = 1e5}),
                "a factor of rank 100");
}

TEST_CASE("warm starts pass between the two storages") {
  const arma::mat input = neighbor_graph(210, 0);
  const NLK solver{TraceNormBall{3.05}};
  const Result cold = solver.solve(input);
  const Result factored = NLK{TraceNormBall{3.0}}.solve(input);
  const Result dense = NLK{TraceNormBall{3.0}}.solve(input, {.storage = Storage::dense});
  const Result warm = solver.solve(input, {.warm_start = &factored});
  CHECK(warm.iterations() < cold.iterations());
  for (const Result& result :
       {warm, solver.solve(input, {.warm_start = &dense}),
        solver.solve(input, {.warm_start = &factored, .storage = Storage::dense})}) {
    CHECK(relative_error(result.graph(), cold.graph()) < 2e-3);
  }
}

TEST_CASE("an interrupted factored solve is inside its entrywise sets") {
  const Result result =
      NLK{TraceNormBall{3.0}}.solve(neighbor_graph(210, 0), {.max_iterations = 3});
  CHECK(result.status() == Status::iteration_limit);
  CHECK(result.graph().min() >= 0.0);
  CHECK(result.graph().is_symmetric());
}

TEST_CASE("the same thread count gives the same bytes") {
  const arma::mat input = neighbor_graph(420, 4);
  const NLK solver{TraceNormBall{3.0}};
  const arma::mat serial = solver.solve(input).graph();
  const detail::ThreadCount three(3);
  const arma::mat first = solver.solve(input).graph();
  const arma::mat second = solver.solve(input).graph();
  CHECK(identical(first, second));
  CHECK(relative_error(first, serial) < 1e-3);
}

}  // namespace
}  // namespace gramsmith::test

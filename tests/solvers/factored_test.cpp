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

/// a‖G − W‖² + b‖G‖² + λ‖G‖₁ in the sets of `plain`, against that solver on the shifted input.
template <class Plain, class... Sets>
Result check_against_shifted(const arma::mat& input, double a, double b, double lambda,
                             const Sets&... sets) {
  CAPTURE(lambda);
  const auto value = [&](const arma::mat& graph) {
    return (a * arma::accu(arma::square(graph - input))) + (b * arma::dot(graph, graph)) +
           (lambda * arma::accu(arma::abs(graph)));
  };
  const Result expected = Plain{sets...}.solve(arma::mat((a * input - (lambda / 2)) / (a + b)),
                                               {.tolerance = 1e-4, .storage = Storage::dense});
  using Solver = typename Plain::template Without<Frobenius>::template With<Scaled<Frobenius>,
                                                                            SquaredNorm, Norm1>;
  Result found = Solver{a * Frobenius{}, SquaredNorm{b}, Norm1{lambda}, sets...}.solve(
      arma::sp_mat(input), forcing_factors());
  CHECK(found.algorithm() == Algorithm::factored);
  CHECK(found.status() == Status::optimal);
  CHECK(relative_error(found.graph(), expected.graph()) < 2e-3);
  CHECK(found.objective() == near(value(found.graph()), 1e-9));
  CHECK(required(found.lower_bound()) <= value(expected.graph()) * (1 + 1e-5));
  CHECK(required(found.lower_bound()) == near(value(expected.graph()), 2e-3));
  const auto zeros = [](const Result& result) {
    return static_cast<double>(arma::accu(result.graph() == 0.0));
  };
  CHECK((lambda == 0.0 || zeros(found) + 10 >= 0.9 * zeros(expected)));
  for (std::size_t set = 0; set < expected.constraints().size(); ++set) {
    CAPTURE(set);
    CHECK(found.constraints()[set].violation < 1e-3);
  }
  return found;
}

TEST_CASE("factored sparse NLK is NLK on a shifted input") {
  const arma::mat input = neighbor_graph(140, 0);
  const TraceNormBall ball{3.0};
  for (const double lambda : {1e-3, 0.15}) {
    check_against_shifted<NLK>(input, 1.0, 0.0, lambda, ball);
  }
  // Along a long path, most multipliers stay at the shift and are never listed.
  const arma::mat path = arma::diagmat(arma::linspace(0.5, 0.1, 139), 1);
  check_against_shifted<NLK>(path + path.t(), 1.0, 0.0, 0.05, ball);
  check_against_shifted<NLK>(neighbor_graph(60, 1), 3.0, 2.0, 0.1, ball);
  check_against_shifted<NLK>(neighbor_graph(60, 2), 0.5, 1.0, 0.0, ball);
}

TEST_CASE("factored sparse NLK takes labels, caps and row sums") {
  const arma::mat input = neighbor_graph(90, 1);
  const LabelZero labels{Labels(detail::blobs(90, 3, 2.5, 1).some_labels())};
  const TraceNormBall ball{5.0};
  check_against_shifted<NLKSemi::With<user::AtMost>>(input, 1.0, 0.0, 0.05, ball, labels,
                                                     user::AtMost{0.05});
  check_against_shifted<NLK::With<Bistochastic>>(input, 1.0, 0.0, 0.05, ball);
}

TEST_CASE("the shift of sparse NLK keeps components apart, and cuts weak links") {
  arma::mat input(90, 90);
  input.submat(0, 0, 59, 59) = neighbor_graph(60, 2);
  input.submat(60, 60, 88, 88) = neighbor_graph(29, 3);
  input(3, 70) = input(70, 3) = 0.009;
  const Result result = check_against_shifted<NLK>(input, 1.0, 0.0, 0.02, TraceNormBall{4.0});
  CHECK(result.graph().submat(60, 0, 89, 59).is_zero());

  // Each clique's entries fall by λ/2, and Nonnegative alone holds the others at zero.
  const Result lowered =
      NLK::With<Norm1>{TraceNormBall{100.0}, Norm1{0.1}}.solve(arma::sp_mat(cliques(60, 5) / 5));
  CHECK(lowered.factored());
  CHECK(relative_error(lowered.graph(), 0.15 * cliques(60, 5)) < 1e-5);
  CHECK(lowered.constraints().back().multiplier_norm == near(0.1 * std::sqrt(300.0 * 295), 1e-6));
}

TEST_CASE("a weight above every entry leaves sparse NLK the zero graph") {
  const arma::mat input = neighbor_graph(210, 0);
  for (const double lambda : {1.0, 1e6}) {
    for (const Storage storage : {Storage::factored, Storage::dense}) {
      const Result result = NLK::With<Norm1>{Norm1{lambda}}.solve(input, {.storage = storage});
      CHECK(result.graph().is_zero());
      CHECK(result.objective() == near(arma::dot(input, input), 1e-12));
      CHECK(required(result.lower_bound()) <= result.objective() * (1 + 1e-6));
    }
  }
}

TEST_CASE("sparse NLK needs no room for a dense matrix, and uses one where factors fail") {
  const arma::mat input = neighbor_graph(210, 0);
  const TraceNormBall ball{3.0};
  const Norm1 term{0.002};
  const NLK::With<Norm1> solver{ball, term};
  const Result cold = solver.solve(input);
  CHECK(cold.factored());
  CHECK(solver.solve(arma::sp_mat(input), {.max_iterations = 2, .memory_limit = 1.5e6}).factored());
  CHECK(relative_error(solver.solve(input, {.storage = Storage::dense}).graph(), cold.graph()) <
        2e-3);

  const Box above_zero{1e-3, 1.0};
  const NLK::With<Box, Norm1> dense_answer{ball, term, above_zero};
  const Result dense = dense_answer.solve(arma::sp_mat(input), {.max_iterations = 5});
  CHECK(!dense.factored());
  CHECK(relative_error(dense.graph(), NLK::With<Box>{ball, above_zero}
                                          .solve(arma::mat(input - 0.001), {.max_iterations = 5})
                                          .graph()) < 1e-6);
  CHECK_REJECTS(dense_answer.solve(input, forcing_factors()), "most entries be zero");
  CHECK(NLK::With<Bistochastic, Norm1>{TraceNormBall{0.5}, term}.solve(input).status() ==
        Status::infeasible);
}

TEST_CASE("sparse NLK starts warm from another weight") {
  const arma::mat input = neighbor_graph(210, 0);
  const auto solve = [&](double lambda, const Result* start) {
    return NLK::With<Norm1>{TraceNormBall{3.0}, Norm1{lambda}}.solve(input, {.warm_start = start});
  };
  const Result cold = solve(0.02, nullptr);
  for (const double before : {0.0, 0.0199, 0.04}) {
    CAPTURE(before);
    const Result start = solve(before, nullptr);
    const Result warm = solve(0.02, &start);
    CHECK(warm.factored());
    CHECK(relative_error(warm.graph(), cold.graph()) < 3e-3);
    CHECK(warm.iterations() < (before == 0.0199 ? 1 : 3) * cold.iterations());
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

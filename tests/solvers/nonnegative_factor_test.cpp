// The nonnegative factor, against optimality conditions that are worked out here from the raw data.
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

constexpr double fine_tolerance = 1e-6;

Options tightly() { return {.tolerance = fine_tolerance, .max_iterations = 100'000}; }

struct FactorConditions {
  /// Relative to ‖WB‖.
  double error;
  double trace_multiplier;
};

/// For min ‖BBᵀ − W‖² with a multiplier on the trace: the Lagrangian's gradient is zero where B is
/// positive, and not negative where B is zero and `is_free`.
FactorConditions conditions_of(const arma::mat& factor, const arma::mat& input,
                               const arma::mat& is_free) {
  const arma::mat gradient = (factor * factor.t() - input) * factor;
  const double multiplier = -arma::dot(gradient, factor) / arma::dot(factor, factor);
  const arma::mat whole = gradient + multiplier * factor;
  const arma::mat error = whole % (factor > 0.0) +
                          arma::clamp(whole, -arma::datum::inf, 0.0) % (factor == 0.0) % is_free;
  return {arma::norm(error, "fro") / arma::norm(input * factor, "fro"), multiplier};
}

FactorConditions conditions_of(const arma::mat& factor, const arma::mat& input) {
  return conditions_of(factor, input, arma::ones(arma::size(factor)));
}

TEST_CASE("the factor meets its optimality conditions, in either precision and at any width") {
  const arma::mat input = neighbor_graph(300, 0);
  for (const double tolerance : {1e-3, fine_tolerance}) {
    for (const int rank : {3, 12, 17, 70}) {
      CAPTURE(tolerance);
      CAPTURE(rank);
      const Result found = NLKFactor{TraceNormBall{2.5}, NonnegativeFactor{rank}}.solve(
          arma::sp_mat(input), {.tolerance = tolerance, .max_iterations = 100'000});
      REQUIRE(found.status() == Status::stationary);
      CHECK(found.algorithm() == Algorithm::nonnegative_factor);
      const arma::mat& factor = found.factor();
      CHECK(factor.min() >= 0.0);
      CHECK(arma::dot(factor, factor) == near(2.5, 1e-6));
      CHECK(arma::dot(factor, factor) < 2.5 + 1e-12);
      const FactorConditions conditions = conditions_of(factor, input);
      CHECK(conditions.error < 1.5 * tolerance);
      CHECK(conditions.trace_multiplier > 0.0);
      CHECK(relative_error(found.graph(), factor * factor.t()) < 1e-14);
      CHECK(found.objective() == near(arma::accu(arma::square(found.graph() - input)), 1e-5));
      CHECK_FALSE(found.lower_bound());
    }
  }
}

TEST_CASE("a wide factor comes close to NLK's optimum, and never passes its lower bound") {
  const arma::mat input = neighbor_graph(200, 1);
  const Result optimum = NLK{TraceNormBall{3.0}}.solve(input, {.tolerance = 1e-5});
  const Result found = NLKFactor{TraceNormBall{3.0}, NonnegativeFactor{60}}.solve(input);
  const double start = arma::accu(arma::square(input));
  CHECK(found.objective() >= required(optimum.lower_bound()));
  CHECK(start - found.objective() > 0.99 * (start - optimum.objective()));
}

TEST_CASE("the factor of cliques is their indicators, shrunk as the radius demands") {
  const arma::mat input = cliques(4, 10) / 10;
  for (const double radius : {1.0, 4.0, 9.0}) {
    const Result found =
        NLKFactor{TraceNormBall{radius}, NonnegativeFactor{4}}.solve(input, tightly());
    CHECK(relative_error(found.graph(), std::min(radius / 4, 1.0) * input) < 1e-5);
  }
}

TEST_CASE("the factor is the same for any number of threads, and follows the input's scale") {
  const arma::sp_mat input(neighbor_graph(1200, 2));
  const auto solve = [&](double scale, std::size_t threads) {
    const detail::ThreadCount count(threads);
    return NLKFactor{TraceNormBall{3 * scale}, NonnegativeFactor{12}}.solve(
        arma::sp_mat(scale * input));
  };
  const Result first = solve(1.0, 1);
  CHECK(identical(solve(1.0, 3).factor(), first.factor()));
  for (const int power : {-40, 40}) {
    const double scale = std::ldexp(1.0, power);
    CHECK(relative_error(solve(scale, 2).factor() / std::sqrt(scale), first.factor()) < 1e-9);
  }
}

TEST_CASE("the factor keeps labelled classes and listed pairs exactly apart") {
  const arma::mat input = neighbor_graph(150, 3);
  const Labels known(detail::blobs(150, 3, 2.5, 3).some_labels());
  const Result found =
      NLKSemi::With<NonnegativeFactor>{TraceNormBall{3.0}, LabelZero{known}, NonnegativeFactor{12}}
          .solve(input, tightly());
  REQUIRE(found.status() == Status::stationary);
  arma::mat is_free(arma::size(found.factor()), arma::fill::ones);
  double between = 0.0;
  for (arma::uword i = 0; i < 150; ++i) {
    for (arma::uword j = 0; j < 150; ++j) {
      if (known[i] && known[j] && known[i] != known[j]) {
        between += found.graph()(i, j);
        is_free.row(i) %= arma::conv_to<arma::rowvec>::from(found.factor().row(j) == 0.0);
      }
    }
  }
  CHECK(between == 0.0);
  CHECK(conditions_of(found.factor(), input, is_free).error < 2 * fine_tolerance);

  const Result plain = NLKFactor{TraceNormBall{3.0}, NonnegativeFactor{12}}.solve(input);
  const arma::uword partner = plain.graph().col(0).tail(149).index_max() + 1;
  const Result apart =
      forge(input, TraceNormBall{3.0} & NonnegativeFactor{12} & CannotLink{{{0, partner}}});
  CHECK(apart.status() == Status::stationary);
  CHECK(apart.graph()(0, partner) == 0.0);
  CHECK(apart.objective() == near(plain.objective(), 1e-2));
}

TEST_CASE("on a factor, Peng and Wei's relaxation finds separate clusters exactly") {
  const arma::mat points = detail::blobs(90, 3, 12.0, 4).features;
  const arma::mat kernel = points * points.t();
  const arma::mat expected = arma::kron(arma::ones(30, 30), arma::eye(3, 3)) / 30;
  const Result found =
      SplittingALM<Linear, Trace, Bistochastic, NonnegativeFactor>{Trace{3.0}, NonnegativeFactor{6}}
          .solve(kernel, {.tolerance = 1e-5, .max_iterations = 100'000});
  CHECK(found.status() == Status::stationary);
  CHECK(relative_error(found.graph(), expected) < 1e-3);
  CHECK(found.objective() == near(-arma::dot(kernel, found.graph()), 1e-4));
}

TEST_CASE("the factor meets row sums, and comes close to the convex optimum with them") {
  const arma::mat input = neighbor_graph(120, 5);
  const Result optimum = NLK::With<Bistochastic>{TraceNormBall{4.0}}.solve(input);
  const Result found =
      NLKFactor::With<Bistochastic>{TraceNormBall{4.0}, NonnegativeFactor{30}}.solve(input);
  CHECK(found.status() == Status::stationary);
  CHECK(relative_error(arma::sum(found.graph(), 1), arma::ones(120)) < 1e-3);
  CHECK(found.objective() == near(optimum.objective(), 5e-3));
}

TEST_CASE("the factor takes tiny, empty and negative inputs, a warm start and dense storage") {
  const NLKFactor method{TraceNormBall{2.0}, NonnegativeFactor{8}};
  CHECK(method.solve(arma::mat{3.0}).graph()(0, 0) == near(2.0, 1e-3));
  for (const arma::mat& input : {arma::mat(5, 5), arma::mat(-arma::ones(5, 5))}) {
    const Result found = method.solve(input);
    CHECK(found.status() == Status::stationary);
    CHECK(found.graph().is_zero());
  }
  const arma::mat input = neighbor_graph(100, 6);
  const Result cold = method.solve(input);
  CHECK(method.solve(input, {.warm_start = &cold}).iterations() < cold.iterations() / 4);
  const Result dense = method.solve(input, {.storage = Storage::dense});
  CHECK_FALSE(dense.factored());
  CHECK(identical(dense.graph(), cold.graph()));
}

TEST_CASE("the factor refuses other parts by name, and names sets that conflict") {
  const arma::mat input = neighbor_graph(30, 7);
  const NonnegativeFactor factor{4};
  CHECK_REJECTS(NonnegativeFactor{0}, "at least one column");
  CHECK_REJECTS(forge(input, factor & UnitDiagonal{}), "does not combine with unit-diagonal");
  CHECK_REJECTS(forge(input, factor & user::AtMost{0.1}), "does not combine with at-most");
  CHECK_REJECTS((SplittingALM<L1Distance, NonnegativeFactor>{factor}.solve(input)),
                "does not combine with the term");
  CHECK_REJECTS((SplittingALM<Linear, NonnegativeFactor>{factor}.solve(input)), "keep it bounded");
  const Result found = forge(input, factor & Bistochastic{} & Trace{5.0});
  CHECK(found.status() == Status::infeasible);
  CHECK(found.conflict().size() == 3);
}

TEST_CASE("the strongest edges, the cut and the labels of a factor are those of its matrix") {
  const Result found =
      NLKFactor{TraceNormBall{3.0}, NonnegativeFactor{12}}.solve(neighbor_graph(240, 8));
  const FactoredGraph graph = required(found.factored());
  CHECK(relative_error(arma::mat(keep_strongest_edges(graph, 5)),
                       arma::mat(keep_strongest_edges(found.graph(), 5))) < 1e-12);
  CHECK(arma::all(ncut(graph, 3, {}, Strays::keep).clusters ==
                  ncut(found.graph(), 3, {}, Strays::keep).clusters));
  const Labels known(detail::blobs(240, 3, 2.5, 8).some_labels());
  CHECK(relative_error(classify(graph, known, GFHF{}).scores,
                       classify(found.graph(), known, GFHF{}).scores) < 1e-5);
}

}  // namespace
}  // namespace gramsmith::test

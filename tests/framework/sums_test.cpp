// Sums of terms: their types, and where the plan puts each term.
#include <algorithm>
#include <cmath>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

// A user's own versions of built-in parts, one of each kind.

struct OwnNorm1 {
  static constexpr std::string_view name = "own-norm1";
  static double value(const arma::mat& graph, const arma::mat& /*input*/) {
    return arma::accu(arma::abs(graph));
  }
  static double prox(double v, double step, double /*w*/, arma::uword /*i*/, arma::uword /*j*/) {
    return v - std::clamp(v, -step, step);
  }
};

struct OwnCost {
  static constexpr std::string_view name = "own-cost";
  static double coefficient(double w, arma::uword /*i*/, arma::uword /*j*/) { return w; }
};

struct OwnTraceNorm {
  static constexpr std::string_view name = "own-trace-norm";
  static double value(const arma::vec& values) { return arma::norm(values, 1); }
  static void prox_spectrum(arma::vec& values, double step) {
    values -= arma::clamp(values, -step, step);
  }
};

struct OwnSquaredDegrees {
  static constexpr std::string_view name = "own-squared-degrees";
  static double value(const arma::vec& sums) { return arma::dot(sums, sums); }
  static double prox_row_sum(double v, double step, arma::uword /*i*/) {
    return v / (1 + (2 * step));
  }
};

struct OwnFrobeniusNorm {
  static constexpr std::string_view name = "own-frobenius-norm";
  static double value(const arma::mat& graph, const arma::mat& /*input*/) {
    return arma::norm(graph, "fro");
  }
  static void prox(arma::mat& point, double step, const arma::mat& /*input*/) {
    point *= 1 - (step / std::max(arma::norm(point, "fro"), step));
  }
};

struct OwnRowSums {
  static constexpr std::string_view name = "own-row-sums";
  static arma::mat apply(const arma::mat& graph) { return arma::sum(graph, 1); }
  static arma::mat adjoint(const arma::mat& image, arma::uword n) {
    return arma::repmat(image, 1, n);
  }
};

static_assert(EntrywiseObjective<OwnNorm1> && LinearTerm<OwnCost> && SpectralTerm<OwnTraceNorm>);
static_assert(RowSumTerm<OwnSquaredDegrees> && MatrixObjective<OwnFrobeniusNorm>);
static_assert(LinearMap<OwnRowSums> && !Term<OwnRowSums> && RowBoundSet<RowSumBounds>);
static_assert(Term<Scaled<Norm1>> && Objective<Sum<Norm1>> && !Term<Sum<Norm1>>);
static_assert(Term<On<RowSumMap, Norm1>> && !ConstraintSet<On<RowSumMap, Norm1>>);
static_assert(ConstraintSet<On<RowSumMap, Box>> && !Term<On<RowSumMap, Box>>);

static_assert(
    std::same_as<decltype(Frobenius{} + (Norm1{} + Cost{})), Sum<Frobenius, Norm1, Cost>>);
static_assert(
    std::same_as<decltype(2.0 * (Frobenius{} + Norm1{})), Sum<Scaled<Frobenius>, Scaled<Norm1>>>);

static_assert(std::same_as<NLK::With<Norm1>,
                           SplittingALM<Sum<Frobenius, Norm1>, PSD, TraceNormBall, Nonnegative>>);
static_assert(std::same_as<NLK::With<Norm1, Bistochastic, Cost>,
                           NLK::With<Bistochastic>::With<Norm1>::With<Cost>>);
static_assert(std::same_as<NLK::With<Norm1>::Without<Norm1>, NLK>);
static_assert(std::same_as<NLK::With<Norm1>::Without<Frobenius, PSD>,
                           SplittingALM<Norm1, TraceNormBall, Nonnegative>>);
static_assert(
    std::same_as<BBS::Without<Frobenius>, SplittingALM<Sum<>, Nonnegative, Bistochastic>>);

template <class... Parts>
detail::Plan plan_with() {
  detail::Problem problem;
  (detail::add_outline<Parts>(problem), ...);
  problem.replan(true);
  return problem.plan;
}

TEST_CASE("terms on the entries and on the row sums need no block") {
  const detail::Plan plan =
      plan_with<Cost, Norm1, Scaled<HuberLoss>, DegreeBarrier, OwnSquaredDegrees,
                On<DiagonalMap, LogBarrier>, On<RowSumMap, Norm1>, Nonnegative, RowSumBounds,
                TotalWeight>();
  CHECK(plan.blocks.empty());
  CHECK(plan.graph_step.terms.size() == 7);
  CHECK(plan.graph_step.sets.size() == 3);
}

TEST_CASE("spectral terms share the eigendecomposition of the spectral sets") {
  const detail::Plan plan =
      plan_with<Cost, NegLogDet, Norm1, Scaled<OwnTraceNorm>, TraceBounds, Nonnegative, PSD>();
  REQUIRE(plan.blocks.size() == 1);
  CHECK(plan.blocks.front().terms == detail::Members{1, 3});
  CHECK(plan.blocks.front().sets == detail::Members{0, 2});
  CHECK(plan.graph_step.terms == detail::Members{0, 2});
}

TEST_CASE("a general term has a block of its own, and all parts on maps share one") {
  const detail::Plan plan =
      plan_with<FrobeniusNorm, On<LaplacianMap, SpectralNorm>, OwnFrobeniusNorm,
                On<OwnRowSums, Norm1>, On<PairDistanceMap, Box>>();
  REQUIRE(plan.blocks.size() == 3);
  CHECK(plan.blocks[0].terms == detail::Members{0});
  CHECK(plan.blocks[1].terms == detail::Members{2});
  CHECK(plan.blocks[2].terms == detail::Members{1, 3});
  CHECK(plan.blocks[2].sets == detail::Members{0});
}

TEST_CASE("a sum is a distance if its terms are linear or round within the sets") {
  CHECK(plan_with<Frobenius, SquaredNorm, Cost, PSD>().nearest);
  CHECK(plan_with<Frobenius, Norm1, PSD, Nonnegative>().allows_factored);
  CHECK(!plan_with<Frobenius, Norm1, PSD, UnitDiagonal>().nearest);
  CHECK(!plan_with<Cost, Norm1, PSD, Nonnegative>().nearest);
  CHECK(!plan_with<Frobenius, TraceNorm, Nonnegative>().nearest);
  CHECK(!plan_with<On<DiagonalMap, SquaredNorm>, PSD>().nearest);
}

TEST_CASE("a solver takes its terms one by one in any order, or as a whole sum") {
  const arma::mat input = neighbor_graph(15, 0);
  const TraceNormBall ball{2.0};
  const Norm1 sparse{0.02};
  const Scaled even{0.1, SquaredDegrees{}};
  using Solver = NLK::With<Norm1, Scaled<SquaredDegrees>>;
  const Result result = Solver{ball, sparse, even}.solve(input);
  const arma::mat& graph = result.graph();
  CHECK(identical(Solver{even, ball, sparse}.solve(input).graph(), graph));
  CHECK(identical(Solver{Frobenius{} + sparse + even, ball}.solve(input).graph(), graph));
  CHECK(result.objective() ==
        near(arma::accu(arma::square(graph - input)) + (0.02 * arma::accu(arma::abs(graph))) +
                 (0.1 * arma::accu(arma::square(arma::sum(graph, 1)))),
             1e-12));
  CHECK(identical(Solver{ball, sparse, 0.0 * SquaredDegrees{}}.solve(input).graph(),
                  NLK::With<Norm1>{ball, sparse}.solve(input).graph()));
}

TEST_CASE("a user's term of each kind gives the graph of the built-in one") {
  const arma::mat input = 2 * neighbor_graph(12, 1);
  const auto solve = [&]<class F>(const F& term) {
    return SplittingALM<Sum<Frobenius, Scaled<F>>, PSD, Box>{0.4 * term, Box{-1.0, 0.5}}.solve(
        input, {.tolerance = 1e-6});
  };
  const Result plain = SplittingALM<Frobenius, PSD, Box>{Box{-1.0, 0.5}}.solve(input);
  const auto check_same = [&](const Result& own, const Result& built_in) {
    CHECK(own.status() == Status::optimal);
    CHECK(relative_error(own.graph(), built_in.graph()) < 1e-5);
    CHECK(own.objective() == near(built_in.objective(), 1e-5));
    CHECK(relative_error(own.graph(), plain.graph()) > 1e-2);
  };
  check_same(solve(OwnNorm1{}), solve(Norm1{}));
  check_same(solve(OwnCost{}), solve(Cost{}));
  check_same(solve(OwnTraceNorm{}), solve(TraceNorm{}));
  check_same(solve(OwnSquaredDegrees{}), solve(SquaredDegrees{}));
  check_same(solve(OwnFrobeniusNorm{}), solve(FrobeniusNorm{}));
  check_same(solve(On{OwnRowSums{}, SquaredNorm{}}), solve(SquaredDegrees{}));
}

}  // namespace
}  // namespace gramsmith::test

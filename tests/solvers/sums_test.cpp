// Sums of terms, against closed forms and optimality conditions.
#include <cmath>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

arma::mat covariance_of(arma::uword size) {
  const arma::mat root = signed_matrix(size, 4);
  return root * root / static_cast<double>(size) + 0.1 * arma::eye(size, size);
}

arma::mat distances_of(arma::uword size) { return arma::abs(signed_matrix(size, 6)) + 0.1; }

void check_evidence(const Result& result, double optimum, double tolerance) {
  CHECK(result.status() == Status::optimal);
  CHECK(std::abs(result.objective() - optimum) <= 3 * tolerance * std::abs(optimum));
  CHECK(required(result.lower_bound()) <= optimum + (1e-9 * std::abs(optimum)));
  CHECK(required(result.relative_gap()) <= 3 * tolerance);
}

TEST_CASE("the trace norm beside the distance shrinks the eigenvalues") {
  const arma::mat input = signed_matrix(15, 1);
  const arma::vec values = arma::eig_sym(input);
  const arma::vec cut = arma::clamp(values, -0.5, 0.5);
  const double optimum = arma::dot(cut, cut) + arma::accu(arma::abs(values - cut));
  check_evidence(forge(input, Frobenius{} + TraceNorm{}), optimum, 1e-3);
}

TEST_CASE("the log determinant beside a covariance gives its inverse") {
  const arma::mat covariance = covariance_of(12);
  const Result result = forge(covariance, NegLogDet{} + Cost{});
  check_evidence(result, 12 + arma::log_det_sympd(covariance), 1e-3);
  CHECK(relative_error(result.graph(), covariance.i()) < 3e-3);
}

TEST_CASE("the graphical lasso meets its optimality conditions by either algorithm") {
  const arma::mat covariance = covariance_of(14);
  const auto objective = NegLogDet{2.0} + Cost{} + Norm1{0.05};
  const Result climbed = forge(covariance, objective, {.tolerance = 1e-7});
  CHECK(climbed.algorithm() == Algorithm::dual_gradient);
  const arma::mat& graph = climbed.graph();
  const arma::mat slope = (2 * graph.i() - covariance) / 0.05;
  CHECK(arma::abs(slope).max() < 1 + 1e-5);
  CHECK(arma::abs(slope % arma::sign(graph) - arma::abs(arma::sign(graph))).max() < 1e-5);
  CHECK(arma::accu(graph == 0.0) > 0);
  CHECK(forge(covariance, objective, {.warm_start = &climbed}).iterations() <= 2);

  const Box box{-0.3, 2.0};
  const Result split =
      forge(covariance, objective, box, {.tolerance = 1e-7, .eigensolver = Eigensolver::full});
  const Result boxed = forge(covariance, objective, box);
  CHECK(split.algorithm() == Algorithm::admm);
  check_evidence(boxed, split.objective(), 1e-3);
  CHECK(relative_error(boxed.graph(), split.graph()) < 3e-3);
  CHECK(boxed.constraints().front().active);
}

TEST_CASE("the log barrier on the degrees meets its optimality conditions") {
  const arma::mat distances = distances_of(20);
  const Result result = forge(distances, Cost{} + DegreeBarrier{2.0} + SquaredNorm{0.5},
                              Nonnegative{} & ZeroDiagonal{}, {.tolerance = 1e-8});
  const arma::mat pull = arma::repmat(1.0 / arma::sum(result.graph(), 1), 1, 20);
  arma::mat expected = arma::clamp(pull + pull.t() - distances, 0.0, arma::datum::inf);
  expected.diag().zeros();
  CHECK(relative_error(result.graph(), expected) < 1e-7);
  CHECK(required(result.relative_gap()) < 1e-7);
}

TEST_CASE("a part on a map gives the same graph as its fused form") {
  const arma::mat distances = distances_of(10);
  const auto sets = Nonnegative{} & ZeroDiagonal{} & TotalWeight{10.0, 10.0};
  const Options tight{.tolerance = 1e-6};
  const Result fused = forge(distances, Cost{} + SquaredDegrees{} + SquaredNorm{}, sets, tight);
  const Result mapped = forge(distances, Cost{} + On{LaplacianMap{}, SquaredNorm{}}, sets, tight);
  check_evidence(mapped, fused.objective(), 1e-5);
  CHECK(relative_error(mapped.graph(), fused.graph()) < 1e-4);
  CHECK(arma::accu(fused.graph()) == near(10.0, 1e-9));
}

TEST_CASE("spectral parts on a·G − b·I share the eigendecomposition") {
  const arma::mat input = signed_matrix(8, 2);
  const arma::mat identity = arma::eye(8, 8);
  const Result clamped = forge(input, PSD{} & On{IdentityMap{}, PSD{}, -identity, -1.0});
  CHECK(clamped.algorithm() == Algorithm::projection);
  CHECK(relative_error(clamped.graph(), forge(input, EigenvalueBounds{0.0, 1.0}).graph()) < 1e-10);

  const arma::vec values = arma::eig_sym(input) - 0.5;
  const arma::vec cut = arma::clamp(values, -1.0, 1.0);
  check_evidence(forge(input, Frobenius{} + On{IdentityMap{}, TraceNorm{}, identity, 2.0}),
                 arma::dot(cut, cut) + (2 * arma::accu(arma::abs(values - cut))), 1e-3);
}

TEST_CASE("bounds on the row sums hold the rows that pass them, and no others") {
  const arma::mat input = distances_of(9);
  const double most = arma::median(arma::sum(input, 1));
  const Result result = forge(input, RowSumBounds{0.0, most}, {.tolerance = 1e-9});
  const arma::vec sums = arma::sum(result.graph(), 1);
  const arma::vec cuts = arma::diagvec(input - result.graph()) / 2;
  const arma::mat spread = arma::repmat(cuts, 1, 9);
  CHECK(relative_error(result.graph(), input - spread - spread.t()) < 1e-8);
  CHECK(cuts.min() > -1e-8);
  CHECK(cuts.max() > 1e-3);
  CHECK(sums.max() < most + 1e-8);
  CHECK(std::abs(arma::dot(cuts, most - sums)) < 1e-7);
  CHECK_FALSE(forge(input, RowSumBounds{0.0, 1e3}).constraints().front().active);
}

TEST_CASE("max-cut of an odd cycle reaches its closed form on a low-rank factor") {
  const arma::mat adjacency = cycle(9);
  const double optimum =
      -2 * 9 * adjacency(0, 1) * std::cos(arma::datum::pi / 9) + arma::trace(adjacency);
  const Result result = forge(adjacency, Cost{}, PSD{} & UnitDiagonal{});
  CHECK(result.algorithm() == Algorithm::low_rank);
  check_evidence(result, optimum, 1e-3);
  CHECK(arma::eig_sym(result.graph()).min() > 0.0);
  CHECK(relative_error(result.factor() * result.factor().t(), result.graph()) < 1e-6);

  const Result split =
      forge(adjacency, Cost{}, PSD{} & UnitDiagonal{}, {.eigensolver = Eigensolver::full});
  CHECK(split.algorithm() == Algorithm::admm);
  check_evidence(split, optimum, 1e-3);
}

TEST_CASE("a sum without a minimum is refused, unless its sets conflict") {
  const arma::mat input = covariance_of(6);
  CHECK_THROWS_AS(std::ignore = forge(input, Linear{} + Norm1{1e-3}, PSD{}), UnboundedError);
  CHECK_THROWS_AS(std::ignore = forge(input, NegLogDet{}), UnboundedError);
  CHECK(forge(input, Linear{} + TraceNorm{}, PSD{} & Centered{} & TotalWeight{1.0, 2.0}).status() ==
        Status::infeasible);
  CHECK(forge(input, NegLogDet{} + Cost{}, Box{-2.0, -1.0}).status() == Status::infeasible);
}

TEST_CASE("a conflict with the domain of a term names it") {
  const arma::mat input = covariance_of(6);
  const Result rows = forge(input, Frobenius{} + DegreeBarrier{}, TotalWeight{-3.0, -1.0});
  CHECK(rows.conflict() ==
        std::vector<std::string>{"total-weight", "the domain of degree-barrier"});
  CHECK(rows.constraints().size() == 1);
  CHECK(forge(input, Frobenius{} + LogBarrier{}, Box{-2.0, -1.0}).status() == Status::infeasible);
  CHECK_MENTIONS(forge(input, Frobenius{} + NegLogDet{}, TraceBounds{-2.0, -1.0}).warnings().at(0),
                 "trace-bounds within the domain of neg-log-det");
  CHECK_REJECTS(forge(input, Frobenius{} + DegreeBarrier{}, Centered{}), "not finite");
}

TEST_CASE("a weight of zero leaves its term out, and a map of a map is refused") {
  const arma::mat input = signed_matrix(6, 3);
  check_evidence(forge(input, SquaredNorm{0.0} + Cost{}, Box{-1.0, 1.0}),
                 -arma::accu(arma::abs(input)), 1e-3);
  CHECK_REJECTS(forge(input, On{LaplacianMap{}, 1.0 * On{DiagonalMap{}, Norm1{}}}), "not to a map");
}

TEST_CASE("the units of the graph and of the objective change neither the answer nor the work") {
  const arma::mat covariance = covariance_of(12);
  const arma::mat distances = distances_of(12);
  // Each model's graph is in units of `length`, and its objective in units of `cost`.
  const std::vector<std::function<Result(double length, double cost)>> models{
      [&](double length, double cost) {
        return forge(cost / length * covariance,
                     NegLogDet{cost} + Cost{} + Norm1{0.05 * cost / length});
      },
      [&](double length, double cost) {
        return forge(length * covariance,
                     TraceNorm{cost / length} + 0.4 * cost / length * L1Distance{},
                     Box{0.0, length});
      },
      [&](double length, double cost) {
        return forge(cost / length * covariance, Linear{},
                     PSD{} & Nonnegative{} & Trace{3 * length} & RowSumBounds{0.0, length});
      },
      [&](double length, double cost) {
        return forge(cost / length * distances,
                     Cost{} + DegreeBarrier{cost} + SquaredNorm{cost / length / length},
                     Nonnegative{} & ZeroDiagonal{});
      }};
  for (const auto& solve : models) {
    const Result plain = solve(1.0, 1.0);
    for (const auto& [length, cost] :
         {std::pair(1e6, 1e-6), {1e-6, 1e6}, {1e6, 1e6}, {1e-6, 1.0}}) {
      const Result scaled = solve(length, cost);
      CHECK(scaled.status() == Status::optimal);
      CHECK(relative_error(scaled.graph() / length, plain.graph()) < 1e-2);
      CHECK(scaled.iterations() <= (3 * plain.iterations() / 2) + 10);
    }
  }
}

TEST_CASE("an input that dwarfs the radius gives the graph of the linear objective") {
  const arma::mat input = neighbor_graph(30, 1);
  const auto sets = [](double radius) { return PSD{} & TraceNormBall{radius} & Nonnegative{}; };
  const double best = forge(input, Linear{}, sets(1.0), {.tolerance = 1e-6}).objective();
  for (const double ratio : {1e3, 1e6}) {
    const Result result = forge(ratio * input, sets(1 / ratio));
    CHECK(result.status() == Status::optimal);
    CHECK(result.iterations() < 1000);
    CHECK(-ratio * arma::dot(input, result.graph()) == near(best, 3e-3));
  }
}

}  // namespace
}  // namespace gramsmith::test

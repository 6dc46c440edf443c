// Degenerate, infeasible and nonconvex problems.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"
#include "support/twins.hpp"

namespace gramsmith::test {
namespace {

/// The result's one warning.
std::string warning_of(const Result& result) {
  REQUIRE(result.warnings().size() == 1);
  return result.warnings().front();
}

std::string conflict_of(const Result& result) {
  CHECK(result.status() == Status::infeasible);
  return warning_of(result);
}

TEST_CASE("an input that is already in every set comes back unchanged") {
  const arma::mat input = cliques(3, 4) / 4;
  CHECK(identical(NLK{TraceNormBall{5.0}}.solve(input).graph(), input));
  CHECK(identical(BBS{}.solve(input).graph(), input));
  CHECK(relative_error(NLK::With<Bistochastic>{TraceNormBall{5.0}}.solve(input).graph(), input) <
        1e-14);
}

TEST_CASE("a conflict inside the spectral block is infeasible") {
  const Result result =
      forge(neighbor_graph(12, 0), Bistochastic{} & Nonnegative{} & TraceNormBall{0.5});
  CHECK(conflict_of(result) == "no graph satisfies bistochastic and trace-norm");
}

TEST_CASE("a conflict inside the graph step is infeasible") {
  const arma::mat path{{0, 1, 0}, {1, 0, 1}, {0, 1, 0}};
  const std::string conflict = conflict_of(forge(path, Bistochastic{} & user::Pattern{path}));
  CHECK(conflict == "no graph satisfies bistochastic and pattern");
  CHECK(BBS::With<Support>{}.solve(path).conflict() ==
        std::vector<std::string>{"bistochastic", "support"});
}

TEST_CASE("a conflict between blocks is infeasible") {
  const Result result = forge(neighbor_graph(12, 0), TraceNormBall{11.0} & user::Diagonal{1.0});
  CHECK(conflict_of(result) == "no graph satisfies trace-norm and diagonal");
}

TEST_CASE("a conflict names no set that it does not need") {
  const arma::mat input = neighbor_graph(12, 0);
  const auto sets = Nonnegative{} & PSD{} & UnitDiagonal{} & L1Ball{100.0} & Trace{11.0};
  const std::vector<std::string> expected{"unit-diagonal", "trace"};
  CHECK(forge(input, sets).conflict() == expected);
  CHECK(forge(input, L1Distance{}, sets).conflict() == expected);
  CHECK(forge(input, sets & Rank{3}, {.max_iterations = 300}).conflict() == expected);
  CHECK(
      forge(input, PSD{} & UnitDiagonal{} & MustLink{{{0, 1}}, 1.1} & ZeroDiagonal{}).conflict() ==
      std::vector<std::string>{"unit-diagonal", "zero-diagonal"});
  CHECK(forge(input, PSD{} & UnitDiagonal{} & MustLink{{{0, 1}}, 1.1} & Nonnegative{}).conflict() ==
        std::vector<std::string>{"psd", "unit-diagonal", "must-link"});
}

TEST_CASE("an observer can end the search for a smaller conflict") {
  const auto sets = Nonnegative{} & PSD{} & UnitDiagonal{} & L1Ball{11.0};
  std::size_t last = 0;
  const Observer stop_on_repeat = [&](const Progress& progress) {
    return std::exchange(last, progress.iteration) == progress.iteration ? Control::stop
                                                                         : Control::proceed;
  };
  const Result result = forge(neighbor_graph(12, 0), sets, {.observer = stop_on_repeat});
  CHECK(result.status() == Status::infeasible);
  CHECK(result.conflict().size() == 4);
}

TEST_CASE("a set is active exactly if leaving it out changes the answer") {
  const arma::mat input = signed_matrix(10, 1);
  using Solver = SplittingALM<Frobenius, PSD, Box, L1Ball, FrobeniusBall, HalfSpace, CannotLink>;
  const Result result = Solver{
      Box{-9.0, 9.0}, L1Ball{20.0}, FrobeniusBall{50.0}, HalfSpace{arma::eye(10, 10), 99.0},
      CannotLink{{{0, 1}}}}.solve(input, {.tolerance = 1e-7});
  std::string active;
  for (const SetReport& set : result.constraints()) {
    active += set.active ? set.name + ' ' : "";
  }
  CHECK(active == "psd l1-ball cannot-link ");
  const auto distance_with = [&](const auto& sets) {
    return relative_error(forge(input, sets, {.tolerance = 1e-7}).graph(), result.graph());
  };
  CHECK(distance_with(PSD{} & L1Ball{20.0} & CannotLink{{{0, 1}}}) < 1e-6);
  CHECK(distance_with(PSD{} & L1Ball{20.0}) > 1e-4);
}

TEST_CASE("a conflict is found where the iteration settles slowly") {
  arma::mat star(40, 40);
  star.col(0).tail(39).ones();
  star += star.t();
  const Result result = forge(signed_matrix(40, 5), Bistochastic{} & user::Pattern{star});
  CHECK(conflict_of(result) == "no graph satisfies bistochastic and pattern");
}

TEST_CASE("a conflict is found whatever the objective") {
  const Result result =
      forge(signed_matrix(12, 0), user::Alignment{}, PSD{} & user::Diagonal{-0.1});
  CHECK(conflict_of(result) == "no graph satisfies psd and diagonal");
}

TEST_CASE("a problem that is only just feasible is solved") {
  const Result result = forge(neighbor_graph(12, 0), TraceNormBall{12.1} & user::Diagonal{1.0});
  CHECK(result.status() == Status::optimal);
  CHECK(arma::norm(arma::eig_sym(result.graph()), 1) < 12.1 * (1 + 1e-3));
}

TEST_CASE("sets that contradict each other at one entry or row are found at once") {
  const arma::mat input = arma::eye(3, 3);
  const Result entry = forge(input, Nonnegative{} & user::Diagonal{1.0} & user::AtMost{0.5});
  CHECK(entry.iterations() == 0);
  CHECK_MENTIONS(conflict_of(entry), "diagonal and at-most");
  CHECK_MENTIONS(conflict_of(entry), "row 1, column 1");
  const Result row = forge(input, Bistochastic{} & user::RowSums{{1.0, 2.0, 1.0}});
  CHECK(row.iterations() == 0);
  CHECK_MENTIONS(conflict_of(row), "row 2");
}

TEST_CASE("a zero answer is exact, and comes with a warning") {
  const arma::mat input = neighbor_graph(12, 0);
  for (const Result& result : {forge(input, PSD{} & ZeroDiagonal{}),
                               NLK{TraceNormBall{0.0}}.solve(input), NLK{}.solve(0 * input)}) {
    CHECK(result.status() == Status::optimal);
    CHECK(result.graph().is_zero());
    CHECK_MENTIONS(warning_of(result), "trivial");
  }
}

TEST_CASE("a ball that is too large to matter is reported inactive") {
  const arma::mat input = neighbor_graph(12, 0);
  const Result result = NLK{TraceNormBall{100.0}}.solve(input);
  CHECK(result.constraints()[1].multiplier_norm == 0.0);
  CHECK_FALSE(result.constraints()[1].active);
  CHECK(relative_error(result.graph(), NLK::Without<TraceNormBall>{}.solve(input).graph()) < 1e-9);
}

TEST_CASE("one and two points") {
  CHECK(NLK{}.solve(arma::mat{3.0}).graph()(0) == near(3.0, 1e-3));
  CHECK(BBS{}.solve(arma::mat{3.0}).graph()(0) == near(1.0, 1e-12));
  CHECK(NLK::With<Bistochastic>{}.solve(arma::mat{3.0}).graph()(0) == near(1.0, 1e-3));
  const arma::mat pair{{0, 1}, {1, 0}};
  CHECK(relative_error(NLK{}.solve(pair).graph(), arma::ones(2, 2) / 2) < 1e-3);
  CHECK(relative_error(BBS{}.solve(arma::zeros(2, 2)).graph(), arma::ones(2, 2) / 2) < 1e-12);
}

TEST_CASE("NLK leaves exact zeros between the components of its input") {
  const arma::uvec order = permutation(30, 0);
  const arma::mat within = cliques(3, 10).eval()(order, order);
  const arma::mat graph = NLK{}.solve(within % arma::abs(signed_matrix(30, 0))).graph();
  CHECK(arma::mat(graph % (1 - within)).is_zero());
  CHECK(arma::trace(graph) > 0.0);
}

TEST_CASE("a nonconvex problem is stationary, never optimal") {
  const arma::mat input = neighbor_graph(18, 0);
  const Result result = forge(input, user::LowRank{3} & Nonnegative{});
  CHECK(result.status() == Status::stationary);
  CHECK_FALSE(result.lower_bound());
  CHECK(result.rank() == 3U);
  CHECK(result.graph().min() >= 0.0);
  CHECK(arma::svd(result.graph())(3) < 1e-3);
}

TEST_CASE("a rank bound settles beside convex sets of every kind") {
  const arma::mat input = neighbor_graph(24, 0);
  for (const Result& result : {forge(input, Rank{3}), forge(input, Rank{3} & Nonnegative{}),
                               forge(input, PSD{} & Rank{3} & Nonnegative{} & Bistochastic{}),
                               forge(input, Rank{3} & L1Ball{15.0})}) {
    CHECK(result.status() == Status::stationary);
    CHECK(arma::svd(result.graph())(3) < 1e-3);
  }
}

}  // namespace
}  // namespace gramsmith::test

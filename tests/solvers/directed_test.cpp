// Directed graphs, against closed forms and optimality conditions.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

const Options tight_directed{.tolerance = 1e-7};

using SimplexRows = SplittingALM<Frobenius, Directed, Nonnegative, RowStochastic>;

arma::mat any_square(arma::uword n, std::uint64_t seed) {
  return detail::normal_matrix(n, n, seed);
}

/// By sorting, among the entries that are not −∞.
arma::mat rows_in_simplex(arma::mat matrix) {
  matrix.each_row([](arma::rowvec& row) {
    const arma::rowvec levels = (arma::cumsum(arma::sort(row, "descend")) - 1) /
                                arma::regspace<arma::rowvec>(1, static_cast<double>(row.n_elem));
    row = arma::clamp(row - levels.max(), 0.0, arma::datum::inf);
  });
  return matrix;
}

template <class Change>
arma::mat with_singular_values(const arma::mat& matrix, const Change& change) {
  arma::mat left;
  arma::mat right;
  arma::vec values;
  REQUIRE(arma::svd_econ(left, values, right, matrix));
  return left * arma::diagmat(arma::vec(change(values))) * right.t();
}

TEST_CASE("independent rows are projected exactly, on one thread or several") {
  for (const arma::uword n : {1U, 2U, 9U, 240U}) {
    for (const double scale : {1e-3, 1.0, 1e4}) {
      const arma::mat input = scale * any_square(n, n);
      const Result result = SimplexRows{}.solve(input);
      CHECK(result.directed());
      CHECK(result.algorithm() == Algorithm::rows);
      CHECK(result.warnings().empty());
      CHECK(relative_error(result.graph(), rows_in_simplex(input)) < 1e-10);
      CHECK(std::abs(required(result.relative_gap())) < 1e-8);
    }
  }
}

TEST_CASE("a list keeps the graph sparse, and gives what dense storage does") {
  arma::mat input = arma::clamp(any_square(30, 1), 0.8, 10.0) - 0.8;
  input.row(4).zeros();
  arma::mat allowed = input;
  allowed.diag().zeros();
  allowed.replace(0.0, -arma::datum::inf);
  allowed(4, 4) = 0.0;
  const arma::mat expected = rows_in_simplex(allowed);
  const Result listed = NearestWalk{}.solve(arma::sp_mat(input));
  REQUIRE(listed.sparse() != nullptr);
  CHECK(relative_error(listed.graph(), expected) < 1e-12);
  CHECK(listed.objective() == near(arma::accu(arma::square(expected - input)), 1e-12));
  const Result dense = NearestWalk{}.solve(input, {.storage = Storage::dense});
  CHECK(dense.sparse() == nullptr);
  CHECK(relative_error(dense.graph(), expected) < 1e-12);

  const Result thinned = NearestWalk::With<Norm1>{Norm1{0.3}}.solve(arma::sp_mat(input));
  CHECK(thinned.sparse() != nullptr);
  CHECK(thinned.objective() == near(listed.objective() + (0.3 * 30), 1e-12));
}

TEST_CASE("a bound on an entry that is not listed is a conflict, and is not ignored") {
  const arma::sp_mat ring(cycle(6));
  const Result result = NearestWalk::With<MustLink>{MustLink{{{0, 3}}, 0.1}}.solve(ring);
  CHECK(result.status() == Status::infeasible);
  CHECK(result.conflict() == std::vector<std::string>{"input-edges", "must-link"});

  const Result capped = NearestWalk::With<user::AtMost>{user::AtMost{0.4}}.solve(ring);
  CHECK(capped.conflict() == std::vector<std::string>{"row-stochastic", "input-edges", "at-most"});
  CHECK_MENTIONS(capped.warnings().back(), "add up to at most 0.8");
}

TEST_CASE("Nearest takes a distance of zero as near, and an absent one as far") {
  const arma::mat points = arma::vec{0.0, 0.0, 1.0, 3.0, 7.0};
  const arma::mat squares = arma::square(pairwise_distances(points));
  const AdaptiveNeighbors solver{Nearest{1}, SquaredNorm{1.0}};
  CHECK(arma::all(arma::index_max(solver.solve(squares).graph(), 1) == arma::uvec{1, 0, 0, 2, 3}));
  CHECK(arma::all(arma::index_max(solver.solve(arma::sp_mat(squares)).graph(), 1) ==
                  arma::uvec{2, 2, 0, 2, 3}));
}

TEST_CASE("parts with a matrix of their own keep its direction") {
  const arma::mat input = any_square(7, 2);
  const arma::mat own = arma::abs(any_square(7, 3));
  const auto solved = [&]<class F, class... Sets>(const F& objective, const Sets&... sets) {
    return SplittingALM<F, Directed, Sets...>{objective, sets...}
        .solve(input, tight_directed)
        .graph();
  };
  CHECK(relative_error(solved(Frobenius{} + Inner{own}), input - own / 2) < 1e-12);
  CHECK(relative_error(solved(Frobenius{} + Norm1{own}),
                       arma::sign(input) % arma::clamp(arma::abs(input) - own / 2, 0, 99)) < 1e-12);
  CHECK(relative_error(solved(WeightedFrobenius{own} + SquaredNorm{}), own % input / (own + 1)) <
        1e-12);
  CHECK(relative_error(solved(user::Weighted{own} + SquaredNorm{}), own % input / (own + 1)) <
        1e-12);
  const arma::mat pattern = arma::trimatu(own);
  CHECK(identical(solved(Frobenius{}, Support{pattern}), arma::trimatu(input)));
  CHECK(identical(solved(Frobenius{}, user::Pattern{pattern}), arma::trimatu(input)));
  const double bound = arma::dot(own, input) - 1;
  CHECK(relative_error(solved(Frobenius{}, HalfSpace{own, bound}),
                       input - own / arma::dot(own, own)) < 1e-6);
  arma::mat shortened = input;
  user::ShortColumns{1.0}.project(shortened);
  CHECK(relative_error(solved(Frobenius{}, user::ShortColumns{1.0}), shortened) < 1e-6);
}

TEST_CASE("Bistochastic fixes the columns of a directed graph too") {
  const arma::mat graph = BBS::With<Directed>{}.solve(any_square(8, 4), tight_directed).graph();
  CHECK(graph.min() >= 0.0);
  CHECK(arma::abs(arma::sum(graph, 0) - 1).max() < 1e-6);
  CHECK(arma::abs(arma::sum(graph, 1) - 1).max() < 1e-6);
  CHECK_FALSE(graph.is_symmetric(0.1));
}

TEST_CASE("norms of the spectrum act on the singular values") {
  for (const arma::uword n : {6U, 40U}) {
    const arma::mat input = any_square(n, 5);
    const Result shrunk = SplittingALM<Sum<Frobenius, TraceNorm>, Directed>{TraceNorm{3.0}}.solve(
        input, tight_directed);
    CHECK(relative_error(shrunk.graph(),
                         with_singular_values(input, [](const arma::vec& s) -> arma::vec {
                           return arma::clamp(s - 1.5, 0.0, 99.0);
                         })) < 1e-6);
    CHECK(std::abs(required(shrunk.relative_gap())) < 1e-6);
    const Result capped =
        SplittingALM<Frobenius, Directed, SpectralNormBall>{SpectralNormBall{1.0}}.solve(
            input, tight_directed);
    CHECK(relative_error(capped.graph(),
                         with_singular_values(input, [](const arma::vec& s) -> arma::vec {
                           return arma::clamp(s, 0.0, 1.0);
                         })) < 1e-6);
    CHECK(capped.constraints().front().active);
  }
  const arma::mat input = arma::diagmat(arma::vec{5.0, 3.0, 0.2, 0.1}) * any_square(4, 6);
  const Result low =
      SplittingALM<Frobenius, Directed, Rank>{Rank{2}}.solve(input, {.tolerance = 1e-5});
  CHECK(low.status() == Status::stationary);
  CHECK(low.objective() ==
        near(arma::accu(arma::square(arma::vec(arma::svd(input)).tail(2))), 1e-3));
}

TEST_CASE("a part that needs symmetry is refused at run time, where its type does not show it") {
  using Shifted = SplittingALM<Frobenius, Directed, On<IdentityMap, PSD>>;
  CHECK_REJECTS((Shifted{On{IdentityMap{}, PSD{}}}.solve(any_square(3, 0))),
                "needs a symmetric matrix");
  CHECK_REJECTS(check_laws(PSD{}, 3, {.directed = true}), "psd needs a symmetric graph");
}

TEST_CASE("directed solves tell conflicts and objectives without end") {
  const arma::mat input = any_square(6, 7);
  const Result apart = SimplexRows::With<ZeroDiagonal, L1Ball>{L1Ball{2.0}}.solve(input);
  CHECK(apart.status() == Status::infeasible);
  CHECK(apart.conflict() == std::vector<std::string>{"row-stochastic", "l1-ball"});
  using Endless = SplittingALM<Linear, Directed, RowStochastic>;
  CHECK_THROWS_AS(static_cast<void>(Endless{}.solve(input)), UnboundedError);
}

TEST_CASE("LSR is a closed form, which is each point's ridge regression on the others") {
  for (const arma::uword width : {3U, 20U}) {
    const arma::mat points = detail::normal_matrix(12, width, width);
    const Result result = LSR{SquaredNorm{0.7}}.solve(points * points.t());
    CHECK(result.algorithm() == Algorithm::closed_form);
    arma::mat expected(12, 12);
    for (arma::uword i = 0; i < 12; ++i) {
      arma::mat others = points;
      others.row(i).zeros();
      expected.row(i) =
          arma::solve(others * others.t() + 0.7 * arma::eye(12, 12), others * points.row(i).t())
              .t();
    }
    CHECK(relative_error(result.graph(), expected) < 1e-9);
    const Result by_admm =
        LSR::Using<Unfused>{SquaredNorm{0.7}}.solve(points * points.t(), tight_directed);
    CHECK(by_admm.algorithm() == Algorithm::admm);
    CHECK(relative_error(by_admm.graph(), expected) < 1e-6);
  }
  CHECK_REJECTS(LSR{}.solve(signed_matrix(5, 0)), "has the eigenvalue");
}

TEST_CASE("SSC meets the lasso's conditions, and a warm start resumes it") {
  const arma::mat points = arma::normalise(detail::normal_matrix(20, 5, 8), 2, 1);
  const arma::mat gram = points * points.t();
  const SSC solver{ExpressionError{4.0}};
  const Result result = solver.solve(gram, tight_directed);
  const arma::mat& z = result.graph();
  arma::mat pull = 8.0 * (gram - z * gram);
  pull.diag().zeros();
  CHECK(arma::abs(pull).max() < 1 + 1e-4);
  CHECK(arma::abs((pull - arma::sign(z)) % z).max() < 1e-4);
  CHECK(z.diag().is_zero());
  CHECK(required(result.lower_bound()) <= result.objective());
  CHECK(required(result.lower_bound()) == near(result.objective(), 1e-4));
  CHECK(solver.solve(gram, {.warm_start = &result}).iterations() < 5);
}

TEST_CASE("LRR without outliers is the projector on the span of the points") {
  const arma::mat points = detail::normal_matrix(25, 4, 9);
  const Result result = LRR{OutlierError{100.0}}.solve(points * points.t(), tight_directed);
  CHECK(relative_error(result.graph(), points * arma::pinv(points)) < 1e-5);
  CHECK(result.objective() == near(4.0, 1e-5));
  CHECK_MENTIONS(LRR::describe_plan(), "in the span of the points");
  CHECK_MENTIONS(NearestWalk::describe_plan(), "each row alone, on its list");
}

// NOLINTBEGIN(modernize-use-nullptr): the literal 0 of a constraint converts to a pointer.
TEST_CASE("an expression of a directed variable is the alias") {
  const arma::mat points = detail::normal_matrix(10, 3, 10);
  const arma::mat input = any_square(10, 11);
  const DirectedVariable z{10};
  const auto walk =
      minimize(sum_squares(z - input)).subject_to(z >= 0, row_sums(z) == arma::ones(10));
  static_assert(std::same_as<decltype(walk)::Solver, SimplexRows>);
  CHECK(walk.solve().objective() == SimplexRows{}.solve(input).objective());

  const arma::mat gram = points * points.t();
  const Result sparse = minimize(norm1(z) + 2.0 * sum_squares(points - z * points))
                            .subject_to(diag(z) == 0)
                            .solve(tight_directed);
  CHECK(sparse.objective() ==
        near(SSC{ExpressionError{2.0}}.solve(gram, tight_directed).objective(), 1e-6));
  const Result low =
      minimize(trace_norm(z) + 0.3 * norm21(points - z * points)).solve(tight_directed);
  CHECK(low.objective() ==
        near(LRR{OutlierError{0.3}}.solve(gram, tight_directed).objective(), 1e-6));

  const arma::mat mask = arma::trimatl(arma::ones(10, 10), -1);
  const Result upper =
      minimize(norm1(z - input) + sum_squares(mask.t() % (z - input)))
          .subject_to(mask % z == 0, trace(z) == arma::trace(input), spectral_norm(z) <= 99)
          .solve(tight_directed);
  CHECK(relative_error(upper.graph(), arma::trimatu(input)) < 1e-5);
  CHECK_REJECTS(z * arma::mat(3, 3), "the matrix of a product must be 10 by 3");
}
// NOLINTEND(modernize-use-nullptr)

struct SameBothWays {
  static constexpr std::string_view name = "same-both-ways";
  static void project(arma::mat& matrix) { matrix = (matrix + matrix.t()) / 2; }
};

TEST_CASE("a symmetric graph takes the product and the norm of rows too") {
  const arma::mat input = signed_matrix(6, 12);
  const SymmetricVariable g{6};
  const DirectedVariable z{6};
  const arma::mat points = detail::normal_matrix(6, 2, 13);
  const auto stated = [&](const auto& x, const auto& same) {
    return minimize(sum_squares(x - input) + norm21(x) + norm1(x * points))
        .subject_to(same)
        .solve(tight_directed);
  };
  const Result direct = stated(g, g <= 99);
  const Result by_set = stated(z, SameBothWays{});
  CHECK(relative_error(direct.graph(), by_set.graph()) < 1e-5);
}

struct OnlyPositive {
  static constexpr std::string_view name = "only-positive";
  static constexpr bool singular_values = true;
  static void project_spectrum(arma::vec& values) { values.clamp(0.0, 1.0); }
};

TEST_CASE("the laws hold on directed graphs, and catch a false claim to singular values") {
  const LawOptions directed{.trials = 60, .input = arma::abs(any_square(4, 14)), .directed = true};
  const Views views(std::vector{any_square(4, 15), any_square(4, 16), any_square(4, 17)});
  CHECK(check_laws(Frobenius{} + Norm1{directed.input} + Cost{} + KLDivergence{}, 4, directed));
  CHECK(
      check_laws(Norm21{} + TraceNorm{} + SpectralNorm{} + ViewDeviation{views, 0.4}, 4, directed));
  CHECK(check_laws(RowStochastic{}, 4, directed));
  CHECK(check_laws(InputEdges{arma::sp_mat(arma::trimatu(directed.input))}, 4, directed));
  CHECK(check_laws(SpectralNormBall{1.0}, 4, directed));
  CHECK(check_laws(TraceNormBall{1.0}, 4, directed));
  CHECK(check_laws(LaplacianMap{}, 4, directed));
  CHECK(check_laws(ProductMap{detail::normal_matrix(4, 2, 18)}, 4, directed));
  const LawReport report = check_laws(OnlyPositive{}, 4, directed);
  REQUIRE(report.failures.size() == 1);
  CHECK(report.failures.front().law == "singular_values");
}

}  // namespace
}  // namespace gramsmith::test

#include <doctest/doctest.h>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

// NOLINTBEGIN(modernize-use-nullptr): the literal 0 of a constraint converts to a pointer.
namespace gramsmith::test {
namespace {
namespace expressions {

constexpr arma::uword n = 12;

struct Data {
  SymmetricVariable<> g{n};
  arma::mat w = neighbor_graph(n, 1);
  arma::mat v = signed_matrix(n, 2);
  Options tight{.tolerance = 1e-7};
};

template <class Model, class Alias>
constexpr bool solves_as = std::same_as<typename Model::Solver, Alias>;

/// The first column of G.
struct FirstColumn {
  static constexpr std::string_view name = "first-column";
  static arma::mat apply(const arma::mat& graph) { return graph.col(0); }
  static arma::mat adjoint(const arma::mat& image, arma::uword size) {
    return arma::join_rows(image, arma::mat(size, size - 1));
  }
};

struct Total {
  static constexpr std::string_view name = "total";
  static double coefficient(double /*input*/, arma::uword /*i*/, arma::uword /*j*/) { return 1.0; }
};

TEST_CASE_FIXTURE(Data, "the formula of a published method has the type of its alias") {
  const auto nearest = minimize(sum_squares(g - w));
  const auto nlk = nearest.subject_to(psd(g), trace_norm(g) <= 3, g >= 0);
  const auto bbs = nearest.subject_to(g >= 0, row_sums(g) == arma::ones(n));
  const auto correlation = nearest.subject_to(psd(g)).subject_to(diag(g) == arma::ones(n));
  const auto sinkhorn = minimize(kl(g, w)).subject_to(g >= 0, row_sums(g) == arma::ones(n));
  const auto kmeans =
      maximize(inner(w, g)).subject_to(psd(g), g >= 0, row_sums(g) == arma::ones(n), trace(g) == 3);
  static_assert(solves_as<decltype(nlk), NLK> && solves_as<decltype(bbs), BBS> &&
                solves_as<decltype(correlation), NearestCorrelation> &&
                solves_as<decltype(sinkhorn), KLBistochastic> &&
                solves_as<decltype(kmeans), PengWei>);
  CHECK(identical(nlk.solve().graph(), NLK{TraceNormBall{3.0}}.solve(w).graph()));
  CHECK(identical(kmeans.solve().graph(), PengWei{Trace{3.0}}.solve(w).graph()));

  CHECK(relative_error(nearest.subject_to(g >= 0.0, row_sums(g) == 1).solve(tight).graph(),
                       bbs.solve(tight).graph()) < 1e-6);
  const Result unit = nearest.subject_to(psd(g), diag(g) == 1).solve();
  CHECK(unit.algorithm() == correlation.solve().algorithm());
  CHECK(identical(unit.graph(), correlation.solve().graph()));
}

TEST_CASE_FIXTURE(Data, "a formula with maps reaches the optimum of its alias") {
  const Options options{.tolerance = 1e-5};
  const auto agree = [&](const auto& model, const Result& alias) {
    const Result result = model.solve(options);
    CHECK(result.status() == Status::optimal);
    CHECK(result.objective() == near(alias.objective(), 1e-4));
  };
  const arma::mat d = arma::square(pairwise_distances(v.head_cols(2)));
  const auto degrees = minimize(inner(d, g) - 2 * sum_log(row_sums(g)) + 0.5 * sum_squares(g))
                           .subject_to(g >= 0, diag(g) == 0);
  static_assert(solves_as<decltype(degrees), LogDegree>);
  agree(degrees, LogDegree{DegreeBarrier{2.0}, SquaredNorm{0.5}}.solve(d, options));
  agree(minimize(inner(d, g) + 2 * sum_squares(laplacian(g)))
            .subject_to(g >= 0, diag(g) == 0, sum(g) == n),
        SmoothSignal{SquaredDegrees{2.0}, SquaredNorm{2.0}}.solve(d, options));

  const arma::mat s = v * v / n;
  agree(minimize(inner(s, laplacian(g)) - log_det(laplacian(g) + 1.0 / n) + 0.1 * norm1(g))
            .subject_to(g >= 0, diag(g) == 0),
        LaplacianLasso{Norm1{0.1}}.solve(s, options));

  const arma::mat ring = cycle(n);
  agree(minimize(spectral_norm(g - 1.0 / n))
            .subject_to(g >= 0, row_sums(g) == 1, (1 - ring - arma::eye(n, n)) % g == 0),
        FastestMixing{}.solve(ring, options));
  agree(minimize(inner(arma::eye(n, n) - w, g) + 0.01 * norm1(g))
            .subject_to(psd(g), psd(arma::eye(n, n) - g), trace(g) == 3),
        SparseSpectral{Norm1{0.01}, Fantope{3.0}}.solve(w, options));
}

TEST_CASE("a sparse matrix stays sparse, and is not copied") {
  const arma::sp_mat w(neighbor_graph(240, 1));
  const SymmetricVariable g{w.n_rows};
  const auto nlk = minimize(sum_squares(g - w)).subject_to(psd(g), trace_norm(g) <= 3, g >= 0);
  CHECK(&nlk.input() == &w);
  const Result result = nlk.solve();
  CHECK(result.algorithm() == Algorithm::factored);
  CHECK(result.objective() == NLK{TraceNormBall{3.0}}.solve(w).objective());
  const auto few_edges = minimize(sum_squares(g - w) + 0.001 * norm1(g))
                             .subject_to(psd(g), trace_norm(g) <= 3, g >= 0);
  CHECK(few_edges.solve().algorithm() == Algorithm::factored);
  CHECK(&minimize(inner(w, g)).input() == &w);
  CHECK(minimize(sum_squares(g + w - 3 * w)).input().max() == near(2 * w.max(), 1e-12));
}

TEST_CASE_FIXTURE(Data, "a model keeps its temporaries") {
  const auto make = [] {
    const SymmetricVariable own{n};
    const arma::mat local = signed_matrix(n, 2);
    return minimize(sum_squares(own - signed_matrix(n, 2)) + sum_squares(own - 2 * local))
        .subject_to(own <= arma::abs(local) / 2);
  };
  const auto model = make();
  CHECK(relative_error(model.solve(tight).graph(), arma::min(1.5 * v, arma::abs(v) / 2)) < 1e-6);
}

TEST_CASE_FIXTURE(Data, "the objective and its bound are those of the formula") {
  double observed = 0.0;
  const Options options{.tolerance = 1e-7, .observer = [&](const Progress& progress) {
                          observed = progress.objective;
                          return Control::proceed;
                        }};
  const Result least = minimize(7 + sum_squares(g - v) - 2 * trace(g - w)).solve(options);
  const double optimum = 7 - static_cast<double>(n) - (2 * arma::trace(v - w));
  CHECK(relative_error(least.graph(), v + arma::eye(n, n)) < 1e-9);
  CHECK(least.objective() == near(optimum, 1e-9));
  CHECK(required(least.lower_bound()) == near(optimum, 1e-6));

  const auto most = maximize(inner(v, g) + 5).subject_to(psd(g), trace(g) == 1).solve(options);
  const double largest = arma::eig_sym(v).max() + 5;
  CHECK(most.objective() == near(largest, 1e-5));
  CHECK(observed == near(largest, 1e-3));
  CHECK(required(most.upper_bound()) >= largest - 1e-9);
  CHECK(std::abs(required(most.relative_gap())) < 1e-5);
  CHECK(!most.lower_bound());
}

TEST_CASE_FIXTURE(Data, "an asymmetric data matrix keeps the formula's value, or is refused") {
  const arma::mat a = arma::trimatu(arma::abs(v));
  const arma::sp_mat sparse(a);
  const double optimum = 3 * arma::accu(arma::square(a - a.t())) / 4;
  for (const Result& result : {minimize(3 * sum_squares(2 * g - a)).solve(tight),
                               minimize(3 * sum_squares(sparse - g)).solve(tight)}) {
    CHECK(result.objective() == near(optimum, 1e-9));
    CHECK(required(result.lower_bound()) == near(optimum, 1e-6));
  }
  CHECK_REJECTS(minimize(norm1(g - a) + 0.1 * sum_squares(g)), "norm1(G - W) must be symmetric");
  CHECK_REJECTS(minimize(norm1(g - sparse)), "must be symmetric");
  CHECK_REJECTS(minimize(huber(g - a, 0.1)), "must be symmetric");
  CHECK_REJECTS(minimize(kl(g, a)), "must be symmetric");
  CHECK(relative_error(minimize(norm1(g - (v + 1e-14 * a))).solve(tight).graph(), v) < 1e-6);
}

TEST_CASE_FIXTURE(Data, "a ball takes an argument that is not symmetric") {
  const auto nearest = minimize(sum_squares(g - v));
  // The skew part of the centre uses up some of the bound, which leaves a radius of 1.
  const arma::mat a = arma::trimatu(w);
  const arma::mat centre = (a + a.t()) / 2;
  const double bound = 1 + arma::accu(arma::square(a - centre));
  CHECK(relative_error(nearest.subject_to(sum_squares(g - a) <= bound).solve(tight).graph(),
                       centre + (v - centre) / arma::norm(v - centre, "fro")) < 1e-5);

  const arma::mat upper = arma::trimatu(arma::ones(n, n), 1);
  arma::mat expected = v / arma::norm(upper % v, "fro");
  expected.diag() = v.diag();
  CHECK(relative_error(nearest.subject_to(frobenius_norm(upper % g) <= 1).solve(tight).graph(),
                       expected) < 1e-5);
}

TEST_CASE_FIXTURE(Data, "sums of terms reach their closed forms") {
  const arma::mat covariance = v * v / n + arma::eye(n, n);
  CHECK(relative_error(maximize(log_det(g) - inner(covariance, g)).solve(tight).graph(),
                       arma::inv_sympd(covariance)) < 1e-5);
  CHECK(relative_error(minimize(sum_squares(g - v) / 2 + 0.3 * norm1(g)).solve(tight).graph(),
                       v - arma::clamp(v, -0.3, 0.3)) < 1e-6);
  const double excess = (arma::dot(w, v) + 9) / arma::dot(w, w);
  const auto nearest = minimize(sum_squares(g - v));
  REQUIRE(excess > 0.0);
  CHECK(relative_error(nearest.subject_to(-inner(w, g) >= 9).solve(tight).graph(), v - excess * w) <
        1e-6);
  CHECK(relative_error(nearest.subject_to(inner(w, g) == -9).solve(tight).graph(), v - excess * w) <
        1e-6);
}

TEST_CASE_FIXTURE(Data, "a mask fixes entries, or shows that no graph fits") {
  const auto nearest = minimize(sum_squares(g - v));
  const arma::mat edges = arma::sign(w);
  CHECK(relative_error(nearest.subject_to(edges % g == w).solve().graph(), w + (1 - edges) % v) <
        1e-12);
  CHECK(nearest.subject_to(edges % g >= 1).solve().status() == Status::infeasible);
}

TEST_CASE_FIXTURE(Data, "a model takes one's own maps, terms and sets") {
  arma::mat expected = v;
  expected.col(0).ones();
  expected.row(0).ones();
  const auto fixed = minimize(sum_squares(g - v)).subject_to(mapped(FirstColumn{}, g) == 1);
  CHECK(relative_error(fixed.solve(tight).graph(), expected) < 1e-5);

  const auto shifted = minimize(sum_squares(g - v) + (0.4 * Total{} + SquaredNorm{}))
                           .subject_to(Nonnegative{} & Box{-1.0, 0.5}, ZeroDiagonal{});
  expected = arma::clamp((v - 0.2) / 2, 0.0, 0.5);
  expected.diag().zeros();
  CHECK(relative_error(shifted.solve(tight).graph(), expected) < 1e-6);
  CHECK(relative_error(minimize(SquaredNorm{}).subject_to(g >= w).solve().graph(), w) < 1e-9);
}

TEST_CASE_FIXTURE(Data, "composed maps have the right adjoints") {
  const auto check_adjoint = [&](const auto& node) {
    const arma::mat image = detail::normal_matrix(node.shape.rows, node.shape.columns, 3);
    CHECK(arma::dot(node.map.apply(v), image) ==
          near(arma::dot(v, node.map.adjoint(image, n)), 1e-10));
  };
  check_adjoint(laplacian(w % g) - 2 * g);
  check_adjoint(v.col(0) % row_sums(arma::trimatu(v) % g));
  check_adjoint(sum(pair_distances(laplacian(g), {{0, 1}, {2, 5}})) + trace(w % g));
}

TEST_CASE_FIXTURE(Data, "a mistake that no type shows is refused when it is made") {
  const SymmetricVariable other{n};
  const SymmetricVariable small{3};
  CHECK_REJECTS(SymmetricVariable{-1}, "at least one point");
  CHECK_REJECTS(norm1(g) + norm1(other), "one variable");
  CHECK_REJECTS(g - small, "of 12 and 3 points");
  CHECK_REJECTS(minimize(norm1(g)).subject_to(psd(other)), "one variable");
  CHECK_REJECTS(-0.5 * norm1(g), "zero or more, but is -0.5");
  CHECK_REJECTS(small - w, "must be 3 by 3, but is 12 by 12");
  CHECK_REJECTS(row_sums(g) == arma::ones(3), "must be 12 by 1");
  CHECK_REJECTS(w % small, "the mask must be 3 by 3");
  CHECK_REJECTS(inner(w, small), "the matrix of inner");
  CHECK_REJECTS(g + diag(g), "must be 12 by 12");
  CHECK_REJECTS(trace(diag(g)), "the argument of trace");
  CHECK_REJECTS(spectral_norm(diag(g)), "the argument of spectral_norm");
  CHECK_REJECTS(laplacian(arma::trimatu(v) % g), "symmetric argument");
  CHECK_REJECTS(minimize(sum_squares(0 * g - w)), "finite and not zero");
  CHECK_REJECTS(minimize(norm1(g)).subject_to(norm1(g) <= -1).solve(), "radius");
  CHECK_REJECTS(minimize(norm1(g)).subject_to(sum_squares(g) <= -1).solve(),
                "bound on sum_squares");
}

TEST_CASE_FIXTURE(Data, "Armadillo's functions keep their names") {
  CHECK(trace(w) + sum(sum(w)) == near(arma::trace(w) + arma::accu(w), 1e-12));
  CHECK(log_det(arma::mat(2 * arma::eye(n, n))).real() == near(n * std::log(2.0), 1e-12));
  CHECK(trace_norm(w - v) == near(arma::accu(arma::svd(w - v)), 1e-10));
}

}  // namespace expressions
}  // namespace
}  // namespace gramsmith::test
// NOLINTEND(modernize-use-nullptr)

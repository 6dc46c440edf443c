// Newton's methods and Anderson's, against optimality conditions and the plain splitting iteration.
#include <gramsmith/framework/base/threads.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the nearest correlation matrix takes a few Newton steps") {
  for (const double scale : {0.3, 1.0, 30.0}) {
    CAPTURE(scale);
    const arma::mat input = scale * signed_matrix(60, 1);
    const Result result = NearestCorrelation{}.solve(input, {.tolerance = 1e-8});
    CHECK(result.status() == Status::optimal);
    CHECK(result.iterations() < 20);
    // For some diagonal D, G − W − D is PSD and annuls G. That fixes D.
    const arma::mat& graph = result.graph();
    arma::mat slack = graph - input;
    slack.diag() -= arma::diagvec(slack * graph);
    CHECK(arma::norm(slack * graph, "fro") < 1e-6 * arma::norm(input, "fro"));
    CHECK(arma::eig_sym(slack).min() > -1e-6 * scale);
    CHECK(arma::eig_sym(graph).min() > -1e-7);
    CHECK(required(result.lower_bound()) == near(result.objective(), 1e-7));
  }
}

TEST_CASE("Newton's method on pinned entries agrees with the splitting iteration") {
  const arma::mat input = signed_matrix(30, 2);
  const NearestCorrelation::With<EigenvalueBounds> solver{EigenvalueBounds{0.1, 2.5}};
  const Result newton = solver.solve(input, {.tolerance = 1e-7});
  const Result split = solver.solve(input, {.tolerance = 1e-7, .eigensolver = Eigensolver::full});
  CHECK(relative_error(newton.graph(), split.graph()) < 1e-6);
  CHECK(newton.iterations() < split.iterations());
}

TEST_CASE("acceleration shortens a long solve, and is left out where memory is short") {
  const arma::mat input = neighbor_graph(45, 2);
  const PengWei solver{Trace{3.0}};
  const Result fast = solver.solve(input, {.tolerance = 1e-6});
  const Result plain = solver.solve(input, {.tolerance = 1e-6, .memory_limit = 25.0 * 8 * 45 * 45});
  CHECK(fast.status() == Status::optimal);
  CHECK(fast.iterations() < plain.iterations());
  CHECK(relative_error(fast.graph(), plain.graph()) < 1e-5);
}

TEST_CASE("BBS on a large Gaussian graph is a clamped shift of it, on any number of threads") {
  const arma::mat input = GaussianAffinity{}.from_features(detail::blobs(820, 4, 3.0, 5).features) +
                          arma::eye(820, 820);
  const arma::mat graph = BBS{}.solve(input, {.tolerance = 1e-9}).graph();
  REQUIRE(graph.diag().min() > 0.0);
  const arma::vec shift = arma::diagvec(graph - input) / 2;
  arma::mat shifted = input.each_col() + shift;
  shifted.each_row() += shift.t();
  CHECK(relative_error(graph, arma::clamp(shifted, 0.0, arma::datum::inf)) < 1e-10);
  CHECK(arma::abs(arma::sum(graph, 1) - 1.0).max() < 1e-9);

  const detail::ThreadCount two(2);
  const arma::mat threaded = BBS{}.solve(input, {.tolerance = 1e-9}).graph();
  CHECK(relative_error(threaded, graph) < 1e-12);
}

}  // namespace
}  // namespace gramsmith::test

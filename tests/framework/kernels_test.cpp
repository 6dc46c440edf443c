// Each fast kernel against a slow twin or its optimality conditions.
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/partial_eigensolver.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"
#include "support/twins.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the partial eigensolver finds the top eigenvalues, repeated ones too") {
  constexpr arma::uword wanted = 7;
  for (arma::mat matrix : {signed_matrix(60, 0), cycle(20), cycle(60), cliques(6, 8),
                           arma::mat(arma::eye(30, 30)), arma::mat(30, 30)}) {
    detail::PartialEigensolver solver;
    solver.bind(detail::lower(matrix));
    solver.resize(12);
    for (int step = 0; step < 150; ++step) {
      solver.refine();
    }
    const arma::mat vectors = solver.vectors().tail_cols(wanted);
    const arma::vec values = arma::vec(arma::eig_sym(matrix)).tail(wanted);
    CHECK(arma::norm(solver.values().tail(wanted) - values) < 1e-10);
    CHECK(arma::norm(matrix * vectors - vectors * arma::diagmat(values), "fro") < 1e-8);
    CHECK(relative_error(vectors.t() * vectors, arma::eye(wanted, wanted)) < 1e-12);
  }
}

TEST_CASE("the spectral block is the exact projection, by either eigensolver") {
  const arma::mat twins = arma::kron(arma::eye(4, 4), neighbor_graph(25, 0));
  // Forty equal eigenvalues are more than the first basis holds.
  for (const arma::mat& input : {signed_matrix(100, 1), cycle(100), twins, cliques(40, 3)}) {
    for (const Eigensolver eigensolver : {Eigensolver::full, Eigensolver::partial}) {
      const Result result =
          forge(input, TraceNormBall{2.0} & PSD{}, {.tolerance = 1e-8, .eigensolver = eigensolver});
      CHECK(result.status() == Status::optimal);
      CHECK(relative_error(result.graph(), naive_spectral(input, 2.0)) < 1e-8);
    }
  }
}

TEST_CASE("row sums fuse exactly with spectral sets, also for a rank-deficient input") {
  const arma::mat thin = detail::normal_matrix(8, 2, 0);
  const Projection spectral = [](const arma::mat& matrix) { return naive_spectral(matrix, 3.0); };
  for (const arma::mat& input : {signed_matrix(8, 0), arma::mat(thin * thin.t())}) {
    CHECK(relative_error(forge(input, PSD{} & TraceNormBall{3.0} & Bistochastic{}).graph(),
                         dykstra(input, {spectral, naive_bistochastic}, 1'000)) < 1e-7);
  }
}

template <class Solver>
void check_eigensolvers_agree(const Solver& solver, const arma::mat& input) {
  const Result full = solver.solve(input, {.eigensolver = Eigensolver::full});
  const Result partial = solver.solve(input, {.eigensolver = Eigensolver::partial});
  CHECK(partial.status() == Status::optimal);
  CHECK(relative_error(partial.graph(), full.graph()) < 1e-3);
  // The two take different steps, unless the partial one was never used.
  CHECK(relative_error(partial.graph(), full.graph()) > 1e-10);
  // Spectral sets can share their multiplier in many ways, so only the entrywise one must agree.
  CHECK(partial.constraints()[2].multiplier_norm ==
        doctest::Approx(full.constraints()[2].multiplier_norm).epsilon(0.02));
  const double true_violation =
      relative_error(naive_spectral(partial.graph(), 1e9), partial.graph());
  CHECK(partial.constraints()[0].violation >= true_violation - 1e-14);
}

TEST_CASE("a whole solve gives the same answer by either eigensolver") {
  const arma::mat input = neighbor_graph(120, 0);
  check_eigensolvers_agree(NLK{TraceNormBall{2.0}}, input);
  check_eigensolvers_agree(NLK::With<Bistochastic>{TraceNormBall{3.0}}, input);
  check_eigensolvers_agree(
      NLK::With<user::EigenvaluesAtMost>{TraceNormBall{2.0}, user::EigenvaluesAtMost{0.2}}, input);
}

TEST_CASE("the eigensolver that is chosen at run time is accurate at low and high rank") {
  const arma::mat input = neighbor_graph(240, 1);
  for (const double radius : {1.0, 40.0}) {
    const NLK solver{TraceNormBall{radius}};
    const Result exact = solver.solve(input, {.tolerance = 2e-4, .eigensolver = Eigensolver::full});
    CHECK(relative_error(solver.solve(input).graph(), exact.graph()) < 1e-3);
  }
}

/// G is BBS's optimum if it is feasible and equals max(A + u1ᵀ + 1uᵀ, 0) for some u. With a
/// positive diagonal, G_ii = A_ii + 2u_i gives u.
void check_bbs_conditions(const arma::mat& input) {
  const arma::mat graph = BBS{}.solve(input).graph();
  REQUIRE(graph.diag().min() > 0.0);
  const arma::mat shift = arma::repmat((graph.diag() - input.diag()) / 2, 1, input.n_cols);
  CHECK(arma::norm(arma::sum(graph, 1) - 1, "inf") < 1e-9);
  CHECK(relative_error(graph, naive_nonnegative(input + shift + shift.t())) < 1e-9);
}

TEST_CASE("Newton's method meets the optimality conditions of BBS") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const arma::mat features = detail::blobs(80, 4, 3.0, seed).features;
    for (const double scale : {1e-4, 1.0, 1e4}) {
      CAPTURE(scale);
      check_bbs_conditions(scale * GaussianAffinity{}.from_features(features));
      check_bbs_conditions(scale * KnnAffinity{}.from_features(features));
    }
  }
}

TEST_CASE("Newton's method copes with a bipartite pattern and with a near matching") {
  const Result bipartite =
      forge(cycle(20), Nonnegative{} & Bistochastic{} & user::Pattern{cycle(20)});
  CHECK(relative_error(bipartite.graph(), cycle(20) / 2) < 1e-10);
  const Result matching = BBS{}.solve(1e3 * signed_matrix(40, 0));
  CHECK(matching.iterations() == 1);
  CHECK(arma::norm(arma::sum(matching.graph(), 1) - 1, "inf") < 1e-8);
  CHECK(required(matching.lower_bound()) == near(matching.objective(), 1e-12));
}

}  // namespace
}  // namespace gramsmith::test

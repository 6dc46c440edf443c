#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"
#include "support/twins.hpp"

namespace gramsmith::test {
namespace {

constexpr arma::uword n = 24;
constexpr std::uint64_t seeds = 4;

Options precise() { return {.tolerance = 1e-6}; }

arma::ivec some_labels() {
  return arma::conv_to<arma::ivec>::from(detail::blobs(n, 3, 0.0, 0).some_labels());
}

template <class Solver, class... Parts>
void check_plans_agree(const arma::mat& input, const Parts&... parts) {
  const Result fused = Solver{parts...}.solve(input, precise());
  const Result apart = typename Solver::template Using<Unfused>{parts...}.solve(input, precise());
  CHECK(fused.status() == Status::optimal);
  CHECK(apart.status() == Status::optimal);
  CHECK(relative_error(fused.graph(), apart.graph()) < 4e-6);
}

TEST_CASE("fused and unfused plans agree") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const arma::mat input = neighbor_graph(n, seed);
    check_plans_agree<NLK>(input);
    check_plans_agree<NLKSemi>(input, TraceNormBall{3.0}, LabelZero{some_labels()});
    check_plans_agree<BBS>(signed_matrix(n, seed));
    check_plans_agree<NLK::With<Bistochastic>>(input, TraceNormBall{3.0});
    check_plans_agree<NLK::With<user::EigenvaluesAtMost>>(input, user::EigenvaluesAtMost{0.4});
  }
}

TEST_CASE("the order of the sets does not matter") {
  const TraceNormBall ball{3.0};
  const user::EigenvaluesAtMost top{1.0};
  const user::AtMost cap{0.12};
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const arma::mat input = 2 * neighbor_graph(n, seed);
    const Result forward =
        forge(input, PSD{} & ball & top & Bistochastic{} & Nonnegative{} & cap, precise());
    const Result backward =
        forge(input, cap & Nonnegative{} & Bistochastic{} & top & ball & PSD{}, precise());
    CHECK(forward.status() == Status::optimal);
    CHECK(relative_error(backward.graph(), forward.graph()) < 1e-9);

    const user::ShortColumns columns{0.2};
    CHECK(relative_error(forge(input, ball & columns & Nonnegative{}, precise()).graph(),
                         forge(input, Nonnegative{} & columns & ball, precise()).graph()) < 1e-9);
  }
}

TEST_CASE("permuting the points permutes the answer") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const arma::mat input = neighbor_graph(n, seed);
    const arma::uvec order = permutation(n, seed);
    const auto check = [&](const auto& solver, const auto& permuted_solver) {
      const arma::mat graph = solver.solve(input).graph();
      CHECK(relative_error(permuted_solver.solve(input(order, order)).graph(),
                           graph(order, order)) < 1e-9);
    };
    check(NLK{}, NLK{});
    check(BBS{}, BBS{});
    check(NLK::With<Bistochastic>{}, NLK::With<Bistochastic>{});
    const arma::ivec labels = some_labels();
    check(NLKSemi{LabelZero{labels}}, NLKSemi{LabelZero{arma::ivec(labels(order))}});
  }
}

TEST_CASE("the lower bound never exceeds the objective of a feasible point, and comes close") {
  constexpr arma::uword size = 60;
  constexpr double radius = 2.0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const arma::mat input = neighbor_graph(size, seed);
    const NLK solver{TraceNormBall{radius}};
    // Lifting the diagonal and shrinking make a nearly optimal graph exactly feasible.
    arma::mat feasible = solver.solve(input, precise()).graph();
    feasible.diag() -= std::min(arma::eig_sym(feasible).min(), 0.0);
    feasible *= std::min(1.0, radius / arma::trace(feasible));
    const double ceiling = arma::accu(arma::square(feasible - input));

    for (const Eigensolver eigensolver : {Eigensolver::full, Eigensolver::partial}) {
      double bound = 0.0;
      for (const std::size_t limit : {1U, 2U, 5U, 20U, 100U}) {
        const Options options{
            .tolerance = 1e-6, .max_iterations = limit, .eigensolver = eigensolver};
        bound = solver.solve(input, options).lower_bound().value_or(NAN);
        CHECK(bound <= ceiling);
      }
      CHECK(bound > ceiling * (1 - 1e-3));
    }
  }
}

TEST_CASE("the answer scales with the input") {
  const arma::mat input = neighbor_graph(n, 0);
  const Result unit = NLK{}.solve(input);
  for (const double scale : {1e-9, 1e9}) {
    const Result scaled = NLK{}.solve(scale * input);
    CHECK(scaled.iterations() == unit.iterations());
    CHECK(relative_error(scaled.graph() / scale, unit.graph()) < 1e-9);
  }
}

TEST_CASE("NLK is the projection that Dykstra's method finds") {
  const arma::mat input = signed_matrix(10, 3);
  const Projection spectral = [](const arma::mat& matrix) { return naive_spectral(matrix, 6.0); };
  CHECK(relative_error(NLK{TraceNormBall{6.0}}.solve(input, precise()).graph(),
                       dykstra(input, {spectral, naive_nonnegative}, 2'000)) < 3e-6);
}

TEST_CASE("the reported violations are the graph's distances from the sets") {
  const arma::mat input = neighbor_graph(n, 1);
  const Result result = NLK::With<Bistochastic>{TraceNormBall{3.0}}.solve(input);
  const arma::mat& graph = result.graph();
  CHECK(graph.is_symmetric());
  CHECK(graph.min() >= 0.0);
  CHECK(result.objective() == doctest::Approx(arma::accu(arma::square(graph - input))));

  const arma::vec spectrum = arma::eig_sym(graph);
  arma::vec shrunk = spectrum;
  TraceNormBall{3.0}.project_spectrum(shrunk);
  const std::vector<SetReport>& sets = result.constraints();
  REQUIRE(sets.size() == 4);
  CHECK(sets[0].name == "psd");
  CHECK(sets[0].violation == 0.0);
  CHECK(relative_error(naive_spectral(graph, 1e9), graph) < 1e-14);
  CHECK(sets[1].violation == near(arma::norm(shrunk - spectrum) / arma::norm(spectrum), 1e-6));
  CHECK(sets[2].violation == 0.0);
  CHECK(sets[3].violation == near(relative_error(naive_bistochastic(graph), graph), 1e-6));
  for (const SetReport& set : sets) {
    CHECK(set.violation < 1e-3);
    CHECK(set.active == (set.name != "psd"));
  }
}

TEST_CASE("the factor has the reported rank and reproduces the graph") {
  const arma::mat input = neighbor_graph(n, 2);
  for (const Result& result : {NLK{}.solve(input), NLK::With<Bistochastic>{}.solve(input)}) {
    CHECK(result.rank() == result.factor().n_cols);
    CHECK(arma::rank(result.factor()) == result.factor().n_cols);
    CHECK(relative_error(result.factor() * result.factor().t(), result.graph()) < 1e-3);
  }
  const Result no_spectrum = BBS{}.solve(input);
  CHECK_FALSE(no_spectrum.rank());
  CHECK(no_spectrum.factor().is_empty());
}

TEST_CASE("a linear objective reaches its closed form") {
  const arma::mat input = signed_matrix(12, 5);
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, input);
  const Result result = forge(input, user::Alignment{}, PSD{} & TraceNormBall{2.0}, precise());
  CHECK(result.status() == Status::optimal);
  CHECK(required(result.lower_bound()) == near(-2 * values.max(), 1e-6));
  CHECK(relative_error(result.graph(), 2 * vectors.tail_cols(1) * vectors.tail_cols(1).t()) < 3e-6);
}

TEST_CASE("an objective with entrywise sets alone is minimised entry by entry") {
  const arma::mat input = signed_matrix(12, 6);
  const user::Weighted objective{arma::exp(signed_matrix(12, 7))};
  const Result result = forge(input, objective, Nonnegative{}, precise());
  CHECK(result.status() == Status::optimal);
  CHECK(relative_error(result.graph(), naive_nonnegative(input)) < 3e-6);
}

}  // namespace
}  // namespace gramsmith::test

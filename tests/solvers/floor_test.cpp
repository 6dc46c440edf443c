// Graphs meet their eigenvalue floor to rounding, and stay inside their entrywise sets.
#include <cmath>
#include <cstdint>
#include <vector>

#include <boost/random/mersenne_twister.hpp>

#include <gramsmith/gramsmith.hpp>
#include <gramsmith/solvers/runtime_alm.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// A user's set that declares nothing.
struct AtLeastSpectrum {
  static constexpr std::string_view name = "at-least";
  double floor;
  void project_spectrum(arma::vec& values) const { values.clamp(floor, arma::datum::inf); }
};

void check_floor(const arma::mat& graph, double floor = 0.0) {
  CHECK(graph.is_symmetric());
  CHECK(arma::eig_sym(graph).min() >= floor - 1e-13 * arma::norm(graph, "fro"));
}

void check_correlation(const Result& result, double floor = 0.0) {
  arma::mat root;
  CHECK(result.status() == Status::optimal);
  CHECK(arma::chol(root, result.graph()));
  CHECK(arma::eig_sym(result.graph()).min() > floor);
  CHECK(arma::all(result.graph().diag() == 1.0));
}

/// Everything that the factors and the report say, against the matrix.
void check_factored(const Result& result, const arma::mat& input) {
  REQUIRE(result.factored());
  const FactoredGraph factored = required(result.factored());
  const arma::mat& graph = factored.dense();
  const arma::uword n = graph.n_rows;
  check_floor(graph);
  CHECK(relative_error(factored.times(arma::eye(n, n)), graph) < 1e-13);
  CHECK(relative_error(factored.columns(arma::regspace<arma::uvec>(0, n - 1)), graph) < 1e-13);
  CHECK(identical(factored.diagonal(), graph.diag()));
  CHECK(result.objective() == near(arma::accu(arma::square(graph - input)), 1e-9));
  CHECK(result.constraints().front().violation == 0.0);
}

TEST_CASE("every named method with a PSD set returns a PSD graph") {
  const arma::mat input = neighbor_graph(45, 0);
  const TraceNormBall ball{3.0};
  const LabelZero labels{Labels(detail::blobs(45, 3, 2.5, 0).some_labels())};
  for (const Result& result :
       {NLK{}.solve(input), NLKSemi{ball, labels}.solve(input), SemidefiniteSpectral{}.solve(input),
        PengWei{Trace{3.0}}.solve(input), PaperAlgorithm<NLK>{ball}.solve(input),
        NLK{ball}.solve(input, {.eigensolver = Eigensolver::partial})}) {
    CHECK(result.status() == Status::optimal);
    check_floor(result.graph());
    CHECK(result.graph().min() >= 0.0);
    CHECK(result.constraints().front().violation == 0.0);
  }
}

TEST_CASE("a repaired correlation matrix has a Cholesky factor") {
  for (const arma::uword n : {4U, 30U, 130U}) {
    CAPTURE(n);
    const arma::mat input = signed_matrix(n, n) / 2;
    check_correlation(NearestCorrelation{}.solve(input));
    check_correlation(NearestCorrelation{}.solve(input, {.tolerance = 1e-12}));
    check_correlation(NearestCorrelation{}.solve(input, {.eigensolver = Eigensolver::full}));
    check_correlation(forge(input, UnitDiagonal{} & EigenvalueBounds{1e-6, INFINITY}), 1e-6);
    check_correlation(forge(input, UnitDiagonal{} & AtLeastSpectrum{0.1}), 0.1);
    check_correlation(NearestCorrelation{}.solve(arma::mat(n, n, arma::fill::ones)));
  }
}

TEST_CASE("a repair finds the room that fixed entries leave, however thin") {
  const arma::mat input = signed_matrix(12, 1) / 2;
  for (const double value : {0.5, 0.9, 0.999, 0.99999}) {
    CAPTURE(value);
    // With zeros elsewhere, the larger of these would not be PSD.
    const FixedEntries chain{{{0, 1, value}, {1, 2, -value}}};
    const Result result = forge(input, PSD{} & UnitDiagonal{} & chain);
    check_correlation(result);
    CHECK(result.graph()(1, 0) == value);
    CHECK(result.graph()(2, 1) == -value);
    const Result precise = forge(input, PSD{} & UnitDiagonal{} & chain, {.tolerance = 1e-8});
    CHECK(relative_error(result.graph(), precise.graph()) < 1e-3);
  }
}

TEST_CASE("where the sets leave no room, the graph is PSD within the tolerance") {
  const Result result =
      forge(signed_matrix(6, 2) / 2, PSD{} & UnitDiagonal{} & FixedEntries{{{0, 1, 1.0}}});
  CHECK(result.status() == Status::optimal);
  CHECK(result.graph()(0, 1) == 1.0);
  CHECK(arma::all(result.graph().diag() == 1.0));
  const arma::vec values = arma::eig_sym(result.graph());
  const double violation = arma::norm(arma::clamp(values, -1.0, 0.0)) / arma::norm(values);
  CHECK(violation < 1e-3);
  CHECK(std::abs(result.constraints().front().violation - violation) < 1e-12);
}

TEST_CASE("a repair keeps exact row sums, the trace within the tolerance and isolated nodes") {
  const arma::mat input = neighbor_graph(60, 1);
  const arma::vec sums = arma::linspace(0.8, 1.2, 60);
  const arma::mat with_rows = forge(input, PSD{} & Nonnegative{} & RowSums{sums}).graph();
  check_floor(with_rows);
  CHECK(relative_error(arma::sum(with_rows, 1), sums) < 1e-9);

  CHECK(arma::trace(PengWei{Trace{3.0}}.solve(input).graph()) == near(3.0, 1e-3));
  CHECK(arma::trace(NLK{TraceNormBall{3.0}}.solve(input).graph()) == near(3.0, 1e-3));

  const arma::mat padded = arma::resize(input, 61, 61);
  const arma::mat graph = NLK{TraceNormBall{3.0}}.solve(padded).graph();
  check_floor(graph);
  CHECK(arma::accu(graph.col(60).head(60) != 0.0) == 0);
  CHECK(graph(60, 60) < 1e-15);
}

TEST_CASE("factored graphs are PSD, and their parts agree") {
  const arma::mat input = neighbor_graph(150, 1);
  const arma::sp_mat sparse(input);
  const Options options{.storage = Storage::factored};
  const TraceNormBall ball{4.0};
  for (const Result& result :
       {NLK{ball}.solve(sparse, options), SemidefiniteSpectral{}.solve(sparse, options),
        NLK::With<Box>{ball, Box{0.0, 0.03}}.solve(sparse, options)}) {
    check_factored(result, input);
    CHECK(result.graph().min() >= 0.0);
  }
  const Result linked =
      NearestCorrelation::With<MustLink>{MustLink{{{0, 1}, {1, 2}}, 0.8}}.solve(sparse, options);
  check_factored(linked, input);
  check_correlation(linked);
  CHECK(linked.graph()(0, 1) >= 0.8);
}

TEST_CASE("a solve that stops at a limit is PSD too") {
  for (const Storage storage : {Storage::dense, Storage::factored}) {
    const Result result = NLK{TraceNormBall{3.0}}.solve(neighbor_graph(130, 0),
                                                        {.max_iterations = 4, .storage = storage});
    CHECK(result.status() == Status::iteration_limit);
    check_floor(result.graph());
    CHECK(result.graph().min() >= 0.0);
  }
}

TEST_CASE("SMKL's kernel is PSD, beside an entrywise set too") {
  using Bounded = Alternating<SplittingALM<SelfExpression, Nonnegative>,
                              ConsensusKernel<PSD, Nonnegative>, SpectralIndicator>;
  const KernelList kernels(std::vector<arma::mat>{neighbor_graph(18, 0), neighbor_graph(18, 1)});
  check_floor(SMKL{SpectralIndicator{3}}.solve(kernels, {.max_iterations = 3}).kernel());
  check_floor(Bounded{SpectralIndicator{3}}.solve(kernels, {.max_iterations = 3}).kernel());
}

/// A random mix of sets that leaves room above its floor.
struct Combination {
  explicit Combination(std::uint32_t seed) {
    boost::random::mt19937 engine(seed);
    const auto draw = [&](std::uint32_t count) { return engine() % count; };
    const auto spectral = draw(4);
    floor = spectral == 0 ? 0.02 : 0.0;
    if (spectral == 0) {
      solver.add(AtLeastSpectrum{floor});
    } else if (spectral == 1) {
      solver.add(Fantope{4.0});
    } else {
      solver.add(PSD{});
    }
    if (spectral == 2) {
      solver.add(TraceNormBall{4.0});
    }
    entries = draw(2) == 0 ? Interval{0.0, INFINITY} : Interval{-0.05, 0.25};
    solver.add(Box{entries.lower, entries.upper});
    if (draw(2) == 0) {
      solver.add(Bistochastic{});
    }
    if (draw(2) == 0) {
      link = 0.1;
      solver.add(MustLink{{{0, 1}, {1, 2}}, link});
      solver.add(FixedEntries{{{3, 4, link}}});
    }
    if (draw(3) == 0) {
      solver.use(Unfused{}, BalancedPenalty{}, ToleranceStop{});
    }
    unique = draw(4) > 0;
    if (!unique) {
      solver.add(L1Distance{});
    }
  }

  detail::RuntimeALM solver;
  double floor;
  Interval entries;
  double link = 0.0;
  bool unique;
};

TEST_CASE("random combinations meet their floor and their bounds, near the optimum") {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Combination sets(seed);
    const arma::mat input = seed % 2 == 0 ? neighbor_graph(18, seed) : signed_matrix(18, seed) / 4;
    const Result result = sets.solver.solve(input);
    const arma::mat& graph = result.graph();
    CHECK(result.status() == Status::optimal);
    check_floor(graph, sets.floor);
    CHECK(identical(arma::clamp(graph, sets.entries.lower, sets.entries.upper), graph));
    CHECK((sets.link == 0.0 || (graph(0, 1) >= sets.link && graph(3, 4) == sets.link)));
    for (const SetReport& set : result.constraints()) {
      CHECK(set.violation < 1e-3);
    }
    const Result precise = sets.solver.solve(input, {.tolerance = 1e-5});
    if (sets.unique) {
      CHECK(result.objective() == near(arma::accu(arma::square(graph - input)), 1e-12));
      CHECK(relative_error(graph, precise.graph()) < 2e-3);
    } else {
      CHECK(result.objective() == near(precise.objective(), 2e-3));
    }
  }
}

}  // namespace
}  // namespace gramsmith::test

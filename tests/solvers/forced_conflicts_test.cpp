// Entries that are forced beyond what the other sets allow, against thresholds known in closed
// form.
#include <cstdint>
#include <string>
#include <vector>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

using Names = std::vector<std::string>;

std::vector<Pair> disjoint_pairs(arma::uword count) {
  std::vector<Pair> pairs;
  pairs.reserve(count);
  for (arma::uword k = 0; k < count; ++k) {
    pairs.emplace_back(2 * k, (2 * k) + 1);
  }
  return pairs;
}

/// `solve(bound, options)` is feasible up to `threshold`, and no further.
template <class Solve>
void check_threshold(double threshold, const Names& conflict, const Solve& solve) {
  for (const double factor : {1.0001, 1.01, 2.0, 1e3}) {
    CAPTURE(factor);
    const Result result = solve(factor * threshold, Options{.max_iterations = 100});
    CHECK(result.status() == Status::infeasible);
    CHECK((factor > 1.5 || result.conflict() == conflict));
  }
  for (const double factor : {0.9, 0.9999, 1.0}) {
    CAPTURE(factor);
    CHECK(solve(factor * threshold, Options{.max_iterations = 70}).status() != Status::infeasible);
  }
}

TEST_CASE("a must-link bound beyond the trace-norm radius is infeasible in either storage") {
  for (const arma::uword n : {24U, 210U}) {
    const arma::sp_mat input(neighbor_graph(n, 0));
    for (const arma::uword count : {1U, 10U}) {
      CAPTURE(n);
      CAPTURE(count);
      check_threshold(1.5 / static_cast<double>(count), {"trace-norm", "must-link"},
                      [&](double bound, const Options& options) {
                        const MustLink links{disjoint_pairs(count), bound};
                        return NLK::With<MustLink>{TraceNormBall{3.0}, links}.solve(input, options);
                      });
    }
  }
}

TEST_CASE("a must-link bound is infeasible beyond what any spectral set allows") {
  const arma::mat input = neighbor_graph(24, 1);
  const auto beside = [&](const auto& sets) {
    return [&input, sets](double bound, const Options& options) {
      return forge(input, sets & MustLink{{{0, 1}}, bound}, options);
    };
  };
  check_threshold(1.0, {"psd", "unit-diagonal", "must-link"}, beside(PSD{} & UnitDiagonal{}));
  check_threshold(0.5, {"fantope", "must-link"}, beside(Fantope{3.0} & Nonnegative{}));
  check_threshold(0.25, {"eigenvalue-bounds", "must-link"}, beside(EigenvalueBounds{0.1, 0.6}));
  check_threshold(0.5, {"psd", "nonnegative", "bistochastic", "must-link"},
                  beside(PSD{} & Nonnegative{} & Bistochastic{}));
}

TEST_CASE("links that a random graph meets are never infeasible") {
  constexpr arma::uword n = 12;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    // Its rank is low, so the sets only touch.
    const arma::mat factor = arma::abs(detail::normal_matrix(n, 1 + (seed % 3), seed));
    const arma::mat witness = factor * factor.t();
    const arma::uvec order = permutation(n, seed);
    std::vector<Entry> links;
    for (arma::uword k = 0; k <= seed % (n - 1); ++k) {
      links.push_back({order[k], order[k + 1], witness(order[k], order[k + 1])});
    }
    std::vector<Entry> loops;
    loops.reserve(n);
    for (arma::uword k = 0; k < n; ++k) {
      loops.push_back({k, k, witness(k, k)});
    }
    const auto sets = PSD{} & Nonnegative{} & MustLink{links} & FixedEntries{loops} &
                      TraceNormBall{arma::trace(witness)};
    CHECK(forge(signed_matrix(n, seed), sets, {.max_iterations = 150}).status() !=
          Status::infeasible);
  }
}

TEST_CASE("a conflict of forced entries needs no dense storage") {
  const NLK::With<MustLink> solver{TraceNormBall{3.0}, MustLink{{{0, 1}}, 2.0}};
  const Result result = solver.solve(arma::sp_mat(cycle(400)), {.memory_limit = 1e5});
  CHECK(result.conflict() == Names{"trace-norm", "must-link"});
  CHECK(result.factored());
}

TEST_CASE("the partial eigensolver proves a conflict as soon as the full one") {
  const auto solve = [](Eigensolver eigensolver) {
    const auto sets = PSD{} & TraceNormBall{30.0} & L1Ball{1.0} & MustLink{{{0, 1}}, 5.0};
    return forge(neighbor_graph(70, 0), sets, {.max_iterations = 300, .eigensolver = eigensolver});
  };
  const Result partial = solve(Eigensolver::partial);
  CHECK(partial.conflict() == Names{"l1-ball", "must-link"});
  CHECK(partial.iterations() <= solve(Eigensolver::full).iterations() + 6);
}

}  // namespace
}  // namespace gramsmith::test

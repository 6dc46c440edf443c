// Inputs and objectives that are far from unit size.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

arma::mat line_kernel() {
  const arma::mat x = arma::repmat(arma::sin(1.7 * arma::regspace(0, 11)), 1, 12);
  return arma::exp(-3 * arma::abs(x - x.t()));
}

/// The Frobenius objective times a factor that it does not declare.
struct Faint {
  static constexpr std::string_view name = "faint";
  double factor;
  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const {
    return factor * Frobenius::value(graph, input);
  }
  [[nodiscard]] double prox(double v, double step, double w, arma::uword i, arma::uword j) const {
    return Frobenius::prox(v, factor * step, w, i, j);
  }
};

/// −Σ log G_ij, without a `domain`.
struct Barrier {
  static constexpr std::string_view name = "barrier";
  static double value(const arma::mat& graph, const arma::mat& /*input*/) {
    return -arma::accu(arma::log(graph));
  }
  static double prox(double v, double step, double /*w*/, arma::uword /*i*/, arma::uword /*j*/) {
    return (v + std::sqrt((v * v) + (4 * step))) / 2;
  }
};

TEST_CASE("scaling the input leaves the optimum of a linear or KL objective where it is") {
  const arma::mat input = line_kernel();
  const auto check_invariant = [&](const auto& solve) {
    const arma::mat expected = solve(input).graph();
    for (const double factor : {1e-6, 1e-4, 1e4}) {
      CAPTURE(factor);
      const Result result = solve(factor * input);
      CHECK(result.status() == Status::optimal);
      CHECK(relative_error(result.graph(), expected) < 5e-3);
    }
  };
  check_invariant([](const arma::mat& w) { return PengWei{Trace{2.0}}.solve(w); });
  check_invariant([](const arma::mat& w) { return forge(w, Linear{}, Fantope{2.0}); });
  check_invariant([](const arma::mat& w) { return KLBistochastic{}.solve(w); });
  CHECK_REJECTS(forge(1e-6 * input, Linear{}, Bistochastic{}), "no minimum");
}

TEST_CASE("a constant that the row sums absorb does not loosen the stop rule") {
  const PengWei solver{Trace{2.0}};
  CHECK(relative_error(solver.solve(line_kernel() + 1e3).graph(),
                       solver.solve(line_kernel()).graph()) < 5e-3);
}

TEST_CASE("scaling a user's objective leaves its optimum where it is") {
  const auto sets = PSD{} & Nonnegative{} & Bistochastic{};
  const arma::mat expected = forge(line_kernel(), sets, {.tolerance = 1e-6}).graph();
  for (const double factor : {1e-6, 1e-4, 1.0, 1e4}) {
    CAPTURE(factor);
    const Result result = forge(line_kernel(), Faint{factor}, sets);
    CHECK(result.status() == Status::optimal);
    CHECK(relative_error(result.graph(), expected) < 5e-3);
  }
}

TEST_CASE("what stands in an entry of weight zero does not matter") {
  arma::mat seen = arma::ones(12, 12);
  seen(0, 1) = seen(1, 0) = 0.0;
  const auto solve = [&](double filler) {
    return forge(line_kernel() % seen + filler * (1 - seen), WeightedFrobenius{seen},
                 PSD{} & Trace{6.0});
  };
  CHECK(identical(solve(1e20).graph(), solve(0.0).graph()));
}

TEST_CASE("a zero input is no proof of infeasibility") {
  CHECK(forge(arma::zeros(3, 3), L1Distance{}, Trace{1.0}).objective() == near(1.0, 1e-2));
  CHECK(forge(arma::zeros(3, 3), L1Distance{}, PSD{} & Bistochastic{}).status() == Status::optimal);
}

TEST_CASE("a huge input does not round the graph to an infeasible zero") {
  const Result result = SemidefiniteSpectral{}.solve(1e12 * line_kernel(), {.max_iterations = 300});
  const bool feasible = arma::norm(arma::sum(result.graph()) - 1, "inf") < 1e-2;
  CHECK((feasible || result.status() == Status::iteration_limit));
}

TEST_CASE("a graph at which the objective is infinite is not called optimal") {
  CHECK_REJECTS(forge(line_kernel(), Barrier{}, Box{0.0, 1.0} & ZeroDiagonal{}), "not finite");
}

TEST_CASE("sets that the input already satisfies are idle under the KL divergence") {
  const Result result = forge(line_kernel(), KLDivergence{}, UnitDiagonal{});
  CHECK_FALSE(result.constraints().front().active);
}

TEST_CASE("row sums that differ by rounding agree") {
  const arma::vec sums(12, arma::fill::value(0.1 * 3 / 0.3));
  CHECK(forge(line_kernel(), Bistochastic{} & RowSums{sums}).status() == Status::optimal);
}

}  // namespace
}  // namespace gramsmith::test

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"
#include "support/sets.hpp"

namespace gramsmith::test {
namespace {

template <class... Parts>
void check_lawful(arma::uword n, const Parts&... parts) {
  for (const LawReport& report : {check_laws(parts, n, {.seed = n})...}) {
    CHECK_MESSAGE(report.passed(), report);
  }
}

/// The report's text, after a check that `law` is the first one broken.
template <class Part>
std::string breach_of(const Part& part, const std::string& law, arma::uword n = 5) {
  const LawReport report = check_laws(part, n);
  REQUIRE_FALSE(report.passed());
  CHECK_MESSAGE(report.failures.front().law == law, report);
  return detail::concat(report);
}

struct AnySpectral {
  static constexpr std::string_view name = "spectral";
  void (*map)(arma::vec&);
  void project_spectrum(arma::vec& values) const { map(values); }
};

struct AnyGeneral {
  static constexpr std::string_view name = "general";
  void (*map)(arma::mat&);
  void project(arma::mat& matrix) const { map(matrix); }
};

struct AnyEntrywise {
  static constexpr std::string_view name = "entrywise";
  Interval (*map)(arma::uword, arma::uword);
  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const { return map(i, j); }
};

struct AnyProx {
  static constexpr std::string_view name = "prox";
  double (*map)(double v, double step, double w);
  static double value(const arma::mat& graph, const arma::mat& input) {
    return Frobenius::value(graph, input);
  }
  [[nodiscard]] double prox(double v, double step, double w, arma::uword /*i*/,
                            arma::uword /*j*/) const {
    return map(v, step, w);
  }
};

struct NonconvexSpectral : AnySpectral {
  static constexpr bool convex = false;
};

struct ClaimsPsd : TraceNormBall {
  static constexpr bool implies_psd = true;
};

struct ClaimsConstantSums : user::RowSums {
  static constexpr bool constant_row_sums = true;
};

struct ClaimsCurvature : L1Distance {
  static Curvature curvature(const arma::mat& /*input*/) { return {.least = 1.0}; }
};

/// pull · ⟨W, G⟩ − log det G. Its prox is right where `factor` is 4.
struct LogDet {
  static constexpr std::string_view name = "log-det";
  double pull;
  bool cancels;
  bool by_cholesky;
  double factor = 4.0;

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const {
    const arma::mat symmetric = arma::symmatl(graph);
    arma::vec pivots = arma::eig_sym(symmetric);
    if (arma::mat root; by_cholesky) {
      pivots = arma::chol(root, symmetric) ? arma::vec(arma::square(root.diag())) : arma::vec{0.0};
    }
    return pivots.min() > 0.0 ? (pull * arma::dot(input, graph)) - arma::accu(arma::log(pivots))
                              : arma::datum::inf;
  }

  void prox(arma::mat& point, double step, const arma::mat& input) const {
    arma::vec values;
    arma::mat vectors;
    arma::eig_sym(values, vectors, arma::mat(point - step * pull * input));
    values.transform([&](double d) {
      const double root = std::sqrt((d * d) + (factor * step));
      return cancels || d > 0.0 ? (d + root) / 2 : factor * step / (2 * (root - d));
    });
    point = vectors * arma::diagmat(values) * vectors.t();
  }
};

/// −Σ log G_ij, with a prox that rounds to zero far below it.
struct LogBarrier {
  static constexpr std::string_view name = "log-barrier";
  double factor;
  static double value(const arma::mat& graph, const arma::mat& /*input*/) {
    return -arma::accu(arma::log(graph));
  }
  [[nodiscard]] double prox(double v, double step, double /*w*/, arma::uword /*i*/,
                            arma::uword /*j*/) const {
    return (v + std::sqrt((v * v) + (factor * step))) / 2;
  }
};

/// Its prox never comes near where its value is finite.
struct OutsideDomain : LogBarrier {
  static double value(const arma::mat& graph, const arma::mat& input) {
    return LogBarrier::value(-graph - 1.0, input);
  }
};

TEST_CASE("every built-in set obeys the laws") {
  for (const arma::uword n : {2U, 3U, 9U}) {
    check_lawful(n, Nonnegative{}, Box{-0.5, 2.0}, ZeroDiagonal{}, UnitDiagonal{},
                 FixedEntries{{{0, 1, 0.3}}}, Support{cycle(n)}, MustLink{{{0, 1}}, 0.2},
                 CannotLink{{{0, 1}}}, LabelZero{arma::regspace<arma::uvec>(1, n).eval()}, PSD{},
                 TraceNormBall{2.0}, Trace{3.0}, EigenvalueBounds{-1.0, 0.5}, FrobeniusBall{2.0},
                 Fantope{1.5}, Rank{2}, Bistochastic{}, RowSums{arma::linspace(-1, 2, n)},
                 L1Ball{3.0}, HalfSpace{detail::normal_matrix(n, n, 1), -1.0});
  }
}

TEST_CASE("every built-in objective obeys the laws") {
  for (const arma::uword n : {1U, 3U, 9U}) {
    const arma::mat weights = arma::abs(signed_matrix(n, 2));
    check_lawful(n, Frobenius{}, WeightedFrobenius{weights},
                 WeightedFrobenius{arma::diagmat(weights)}, Linear{}, KLDivergence{}, L1Distance{},
                 SelfExpression{0.5, 0.3, detail::normal_matrix(n, 2, 3)});
  }
  CHECK(check_laws(KLDivergence{}, 6, {.input = cycle(6)}));
}

TEST_CASE("users' right projections pass, asymmetric and nonconvex ones too") {
  check_lawful(5, user::ShortColumns{1.0}, user::LowRank{2}, user::EigenvaluesAtMost{1.0},
               user::Smoothed{0.5}, user::Pattern{arma::trimatu(arma::ones(5, 5))});
  const std::vector<std::string> nonconvex = check_laws(Rank{2}, 4).checked;
  CHECK(std::ranges::count(nonconvex, "the projection inequality") == 0);
  CHECK(std::ranges::count(nonconvex, "non-expansiveness") == 0);
  CHECK(std::ranges::count(nonconvex, "equivariance") == 1);
}

TEST_CASE("the laws reject maps that land in the set, but not at the nearest point") {
  const auto rescale = [](arma::vec& values) { values /= std::max(arma::norm(values, 1), 1.0); };
  CHECK_MENTIONS(breach_of(AnySpectral{rescale}, "the nearest point"), "the projection inequality");
  const auto one_after_another = [](arma::vec& values) {
    TraceNormBall{1.0}.project_spectrum(values);
    PSD::project_spectrum(values);
  };
  breach_of(AnySpectral{one_after_another}, "the nearest point");
  breach_of(AnyGeneral{[](arma::mat& matrix) { matrix = arma::abs(matrix); }}, "the nearest point",
            30);
  const auto rounds_down = [](arma::vec& values) { values = arma::floor(values); };
  breach_of(NonconvexSpectral{{rounds_down}}, "the nearest point");
}

TEST_CASE("the laws find a fault that few points show") {
  const auto top_by_value = [](arma::vec& values) { values.head(values.n_elem - 2).zeros(); };
  breach_of(NonconvexSpectral{{top_by_value}}, "equivariance", 40);
  const auto rounds_late = [](arma::vec& values) {
    values = arma::conv_to<arma::vec>::from(values > 0.6);
  };
  breach_of(NonconvexSpectral{{rounds_late}}, "the nearest point", 40);
  const auto huge_ball = [](arma::vec& values) {
    values /= std::max(arma::norm(values, 1) / 1e6, 1.0);
  };
  breach_of(AnySpectral{huge_ball}, "the nearest point");
}

TEST_CASE("the laws reject a ball that forgets the points inside it") {
  const auto sphere = [](arma::mat& matrix) {
    matrix /= std::max(arma::norm(matrix, "fro"), 1e-300);
  };
  const LawReport report = check_laws(AnyGeneral{sphere}, 4);
  CHECK_MENTIONS(detail::concat(report), "the projection inequality");
  CHECK_MENTIONS(detail::concat(report), "convex = false");
}

TEST_CASE("the laws reject what is no projection at all") {
  breach_of(AnyGeneral{[](arma::mat& matrix) { matrix *= 0.99; }}, "idempotence");
  breach_of(AnyGeneral{[](arma::mat& matrix) { matrix = arma::sqrt(matrix); }}, "finite output");
  CHECK_MENTIONS(
      breach_of(AnySpectral{[](arma::vec& values) { values.shed_row(0); }}, "finite output"),
      "size");
  CHECK_MENTIONS(
      breach_of(AnyGeneral{[](arma::mat& matrix) { matrix(7, 7) = 0; }}, "finite output"),
      "throws");
}

TEST_CASE("the laws reject sets that hold no symmetric matrix") {
  const auto skewed = [](arma::mat& matrix) {
    matrix(0, 1) = 1.0;
    matrix(1, 0) = 0.0;
  };
  breach_of(AnyGeneral{skewed}, "symmetry");
  const auto by_row = [](arma::uword i, arma::uword j) {
    return i < j ? Interval{.lower = 1.0} : Interval{.upper = 0.0};
  };
  CHECK_MENTIONS(breach_of(AnyEntrywise{by_row}, "finite output"), "bounds(1, 0) and bounds(0, 1)");
}

TEST_CASE("the laws reject a spectral set that depends on the order") {
  breach_of(AnySpectral{[](arma::vec& values) { values.back() = std::min(values.back(), 1.0); }},
            "equivariance");
}

TEST_CASE("the laws reject false traits") {
  breach_of(ClaimsPsd{TraceNormBall{1.0}}, "implies_psd");
  breach_of(ClaimsConstantSums{{{1, 1, 2, 1, 1}}}, "constant_row_sums");
  breach_of(ClaimsCurvature{}, "curvature");
}

TEST_CASE("the laws reject a prox that does not belong to its value") {
  CHECK(check_laws(
      AnyProx{[](double v, double step, double w) { return (v + 2 * step * w) / (1 + 2 * step); }},
      5));
  breach_of(AnyProx{[](double v, double step, double w) { return (v + step * w) / (1 + step); }},
            "the minimiser");
  breach_of(AnyProx{[](double v, double /*step*/, double /*w*/) { return v; }}, "the minimiser");
  breach_of(AnyProx{[](double /*v*/, double /*step*/, double w) { return w; }}, "the minimiser");
  breach_of(user::Weighted{arma::abs(detail::normal_matrix(5, 5, 0))}, "the minimiser");
}

TEST_CASE("the laws accept a prox that rounding takes to the edge of its domain") {
  for (const arma::uword n : {1U, 2U, 5U, 12U}) {
    for (std::uint64_t form = 0; form < 8; ++form) {
      const LogDet objective{(form & 1U) != 0 ? 1.0 : 0.0, (form & 2U) != 0, (form & 4U) != 0};
      const LawReport report = check_laws(objective, n, {.seed = form + n, .trials = 150});
      CHECK_MESSAGE(report.passed(), report);
    }
    check_lawful(n, LogBarrier{4.0});
  }
}

TEST_CASE("the laws reject a wrong prox of a barrier") {
  for (const double factor : {0.0, 2.0, 4.4}) {
    CAPTURE(factor);
    for (const bool by_cholesky : {false, true}) {
      CHECK_FALSE(check_laws(LogDet{0.0, true, by_cholesky, factor}, 4).passed());
      CHECK_FALSE(check_laws(LogDet{1.0, true, by_cholesky, factor}, 4).passed());
    }
    CHECK_FALSE(check_laws(LogBarrier{factor}, 4).passed());
  }
  breach_of(OutsideDomain{{4.0}}, "finite value");
}

TEST_CASE("a counter-example is small, real and the same each time") {
  const AnyGeneral wrong{[](arma::mat& matrix) { matrix = arma::abs(matrix); }};
  const LawReport report = check_laws(wrong, 20);
  REQUIRE_FALSE(report.passed());
  const LawFailure& failure = report.failures.front();
  CHECK(arma::accu(failure.x != 0.0) + arma::accu(failure.y != 0.0) <= 4);
  CHECK(arma::norm(failure.x - arma::abs(failure.y), "fro") <
        arma::norm(failure.x - arma::abs(failure.x), "fro"));
  CHECK(failure.explanation.size() < 400);
  CHECK(detail::concat(report) == detail::concat(check_laws(wrong, 20)));
}

TEST_CASE("the laws refuse a size that the set does not have") {
  CHECK_REJECTS(check_laws(Support{cycle(4)}, 5), "5 points, not for 4");
  CHECK_REJECTS(check_laws(PSD{}, 0), "at least one point");
}

}  // namespace
}  // namespace gramsmith::test

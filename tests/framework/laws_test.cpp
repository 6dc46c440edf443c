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
struct RoundingBarrier {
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
struct OutsideDomain : RoundingBarrier {
  static double value(const arma::mat& graph, const arma::mat& input) {
    return RoundingBarrier::value(-graph - 1.0, input);
  }
};

struct AnySpectralTerm {
  static constexpr std::string_view name = "spectral-term";
  double (*value_of)(const arma::vec&);
  void (*prox_of)(arma::vec&, double step);
  [[nodiscard]] double value(const arma::vec& values) const { return value_of(values); }
  void prox_spectrum(arma::vec& values, double step) const { prox_of(values, step); }
};

/// Its prox is that of Σ r_i².
struct AnyRowTerm {
  static constexpr std::string_view name = "row-term";
  double (*value_of)(const arma::vec&);
  [[nodiscard]] double value(const arma::vec& sums) const { return value_of(sums); }
  static double prox_row_sum(double v, double step, arma::uword /*i*/) {
    return v / (1 + (2 * step));
  }
};

struct AnyLinearMap {
  static constexpr std::string_view name = "own-map";
  arma::mat (*forward)(const arma::mat&);
  arma::mat (*backward)(const arma::mat&, arma::uword);
  [[nodiscard]] arma::mat apply(const arma::mat& graph) const { return forward(graph); }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const {
    return backward(image, n);
  }
};

/// AGB, of any shape.
struct Sandwich {
  static constexpr std::string_view name = "sandwich";
  arma::mat left;
  arma::mat right;
  [[nodiscard]] arma::mat apply(const arma::mat& graph) const { return left * graph * right; }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) const {
    return left.t() * image * right.t();
  }
};

struct FallingRowBounds {
  static constexpr std::string_view name = "falling";
  static Interval row_bounds(arma::uword i) { return {0.0, 2.0 - static_cast<double>(i)}; }
};

struct ClaimsNonnegative : Box {
  static constexpr bool implies_nonnegative = true;
};

struct ClaimsIsotropy : WeightedFrobenius {
  static constexpr bool isotropic = true;
};

struct ClaimsSlope : Norm1 {
  static double positive_slope(arma::uword /*i*/, arma::uword /*j*/) { return 1.0; }
  static std::optional<double> uniform_slope() { return 1.0; }
};

struct ClaimsUniformSlope : OffDiagonalNorm1 {
  static std::optional<double> uniform_slope() { return 1.0; }
};

struct ClaimsRowCurvature : SquaredDegrees {
  static Curvature curvature(const arma::mat& /*input*/) { return {.least = 2.0}; }
};

TEST_CASE("every built-in set obeys the laws") {
  for (const arma::uword n : {2U, 3U, 9U}) {
    check_lawful(n, Nonnegative{}, Box{-0.5, 2.0}, ZeroDiagonal{}, UnitDiagonal{},
                 FixedEntries{{{0, 1, 0.3}}}, Support{cycle(n)}, MustLink{{{0, 1}}, 0.2},
                 CannotLink{{{0, 1}}}, LabelZero{arma::regspace<arma::uvec>(1, n).eval()}, PSD{},
                 TraceNormBall{2.0}, Trace{3.0}, EigenvalueBounds{-1.0, 0.5}, FrobeniusBall{2.0},
                 Fantope{1.5}, Rank{2}, Bistochastic{}, RowSums{arma::linspace(-1, 2, n)},
                 L1Ball{3.0}, HalfSpace{detail::normal_matrix(n, n, 1), -1.0});
    check_lawful(n, Centered{}, TraceBounds{1.0, 2.0}, RowSumBounds{0.5, 2.0},
                 RowSumBounds{-arma::datum::inf, 1.0}, TotalWeight{1.0, 3.0},
                 TotalWeight{2.0, 2.0});
  }
}

TEST_CASE("every built-in objective obeys the laws") {
  for (const arma::uword n : {1U, 3U, 9U}) {
    const arma::mat weights = arma::abs(signed_matrix(n, 2));
    check_lawful(n, Frobenius{}, WeightedFrobenius{weights},
                 WeightedFrobenius{arma::diagmat(weights)}, Linear{}, KLDivergence{}, L1Distance{},
                 SelfExpression{0.5, 0.3, detail::normal_matrix(n, 2, 3)});
    check_lawful(n, Cost{}, Inner{signed_matrix(n, 4)}, Norm1{0.3}, Norm1{weights},
                 OffDiagonalNorm1{2.0}, SquaredNorm{0.7}, HuberLoss{0.2}, LogBarrier{0.5},
                 FrobeniusNorm{2.0}, TraceNorm{0.4}, SpectralNorm{3.0}, MaxEigenvalue{0.6},
                 NegLogDet{1.5}, DegreeBarrier{0.8}, SquaredDegrees{0.2});
  }
  CHECK(check_laws(KLDivergence{}, 6, {.input = cycle(6)}));
}

TEST_CASE("every built-in map obeys the laws") {
  for (const arma::uword n : {2U, 7U}) {
    check_lawful(n, IdentityMap{}, DiagonalMap{}, RowSumMap{}, TotalMap{}, LaplacianMap{},
                 MaskMap{detail::normal_matrix(n, n, 1)}, InnerMap{detail::normal_matrix(n, n, 2)},
                 PairDistanceMap{{{0, 1}, {1, 1}, {n - 1, 0}}});
  }
  CHECK(check_laws(LaplacianMap{}, 1).checked ==
        std::vector<std::string>{"finite output", "linearity", "the adjoint"});
}

TEST_CASE("weights and sums keep the laws") {
  check_lawful(4, 1e3 * Frobenius{}, 1e-3 * Norm1{2.0}, 2.0 * (0.2 * NegLogDet{}), 3.0 * Cost{},
               0.0 * DegreeBarrier{}, 5.0 * KLDivergence{},
               0.5 * (KLDivergence{} + TraceNorm{} + SquaredDegrees{} + FrobeniusNorm{}), Sum<>{});
}

TEST_CASE("terms keep the laws on shifted and scaled maps") {
  const arma::uword n = 4;
  const arma::vec column = arma::linspace(-1, 2, n);
  for (const double scale : {1.0, -2.5}) {
    CAPTURE(scale);
    for (const arma::mat& offset : {signed_matrix(n, 1), detail::normal_matrix(n, n, 1)}) {
      check_lawful(n, On{IdentityMap{}, SquaredNorm{}, offset, scale},
                   On{IdentityMap{}, Norm1{}, offset, scale},
                   On{IdentityMap{}, FrobeniusNorm{}, offset, scale},
                   On{LaplacianMap{}, HuberLoss{0.5}, offset, scale});
    }
    check_lawful(n, On{IdentityMap{}, NegLogDet{}, signed_matrix(n, 1), scale},
                 On{LaplacianMap{}, MaxEigenvalue{}, signed_matrix(n, 1), scale},
                 On{DiagonalMap{}, LogBarrier{}, column, scale},
                 On{DiagonalMap{}, SpectralNorm{}, column, scale},
                 On{RowSumMap{}, 2.0 * Norm1{}, column, scale},
                 2.0 * On{TotalMap{}, Frobenius{}, arma::vec{3.0}, scale});
  }
}

TEST_CASE("sets keep the laws on shifted and scaled maps") {
  const arma::uword n = 4;
  const arma::mat offset = 1e3 * signed_matrix(n, 1);
  const arma::vec column = arma::linspace(-1, 2, n);
  for (const double scale : {1.0, -2.5}) {
    CAPTURE(scale);
    check_lawful(
        n, On{IdentityMap{}, PSD{}, offset, scale}, On{IdentityMap{}, Nonnegative{}, offset, scale},
        On{IdentityMap{}, L1Ball{20.0}, detail::normal_matrix(n, n, 1), scale},
        On{LaplacianMap{}, PSD{}, offset, scale}, On{LaplacianMap{}, Nonnegative{}, offset, scale},
        On{LaplacianMap{}, user::ShortColumns{1.0}, arma::mat(), scale},
        On{DiagonalMap{}, Box{0.0, 1.0}, column, scale},
        On{RowSumMap{}, Box{0.0, 1.0}, column, scale},
        On{RowSumMap{}, Box{0.0, 0.0}, column, scale},
        On{RowSumMap{}, FrobeniusBall{1.0}, column, scale});
  }
}

TEST_CASE("the laws take images of any shape") {
  for (const auto& [rows, columns] : {std::pair{2U, 6U}, {6U, 2U}, {1U, 3U}, {4U, 4U}}) {
    const Sandwich map{detail::normal_matrix(rows, 4, 1), detail::normal_matrix(4, columns, 2)};
    const arma::mat offset = detail::normal_matrix(rows, columns, 3);
    check_lawful(4, map, On{map, Norm1{}, offset}, On{map, FrobeniusNorm{}, offset},
                 On{map, Box{0.0, 1.0}, offset}, On{map, user::ShortColumns{1.0}, offset});
    const AnyGeneral wrong{[](arma::mat& matrix) { matrix = arma::abs(matrix); }};
    const LawReport report = check_laws(On{map, wrong}, 4);
    REQUIRE_FALSE(report.passed());
    CHECK(arma::size(report.failures.front().x) == arma::size(rows, columns));
  }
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
  breach_of(ClaimsRowCurvature{SquaredDegrees{}}, "curvature");
  breach_of(ClaimsNonnegative{Box{-1e-3, 1.0}}, "implies_nonnegative");
  breach_of(ClaimsIsotropy{WeightedFrobenius{1 + arma::eye(5, 5)}}, "isotropic");
  breach_of(ClaimsSlope{Norm1{2.0}}, "positive_slope");
  CHECK_MENTIONS(breach_of(ClaimsUniformSlope{OffDiagonalNorm1{}}, "positive_slope"),
                 "uniform_slope");
  check_lawful(5, ClaimsNonnegative{Box{0.0, 1.0}}, ClaimsSlope{Norm1{1.0}},
               ClaimsIsotropy{WeightedFrobenius{3 * arma::ones(5, 5)}});
}

TEST_CASE("the laws reject row bounds that hold no number") {
  CHECK(check_laws(FallingRowBounds{}, 3));
  CHECK_MENTIONS(breach_of(FallingRowBounds{}, "finite output"), "row_bounds(3)");
}

TEST_CASE("the laws reject wrong spectral terms") {
  const auto last = [](const arma::vec& values) { return values.back(); };
  const auto levels = [](arma::vec& values, double step) {
    MaxEigenvalue{}.prox_spectrum(values, step);
  };
  CHECK(check_laws(AnySpectralTerm{last, levels}, 5));
  const auto lowers_last = [](arma::vec& values, double step) { values.back() -= step; };
  breach_of(AnySpectralTerm{last, lowers_last}, "equivariance");
  const auto absolute = [](const arma::vec& values) { return arma::norm(values, 1); };
  const auto drops_negative = [](arma::vec& values, double step) {
    values = arma::clamp(values - step, 0.0, arma::datum::inf);
  };
  breach_of(AnySpectralTerm{absolute, drops_negative}, "the minimiser");
}

TEST_CASE("the laws reject wrong terms of the row sums") {
  CHECK(check_laws(AnyRowTerm{[](const arma::vec& sums) { return arma::dot(sums, sums); }}, 5));
  breach_of(AnyRowTerm{[](const arma::vec& sums) { return arma::dot(sums, sums) / 2; }},
            "the minimiser");
  breach_of(AnyRowTerm{[](const arma::vec& sums) { return arma::norm(sums); }}, "separability");
}

TEST_CASE("the laws find a wrong term inside a weight, a sum or a map") {
  const AnyProx wrong{[](double v, double step, double w) { return (v + step * w) / (1 + step); }};
  breach_of(0.1 * wrong, "the minimiser");
  CHECK_MENTIONS(breach_of(Norm1{} + wrong + TraceNorm{}, "the minimiser"), "in prox, ");
  breach_of(On{RowSumMap{}, wrong}, "the minimiser");
  breach_of(On{LaplacianMap{}, wrong}, "the minimiser");
}

TEST_CASE("the laws reject a map that is not linear") {
  const auto with = [](arma::mat (*forward)(const arma::mat&)) {
    return AnyLinearMap{forward, IdentityMap::adjoint};
  };
  breach_of(with([](const arma::mat& graph) -> arma::mat { return graph + 1; }), "linearity");
  breach_of(with([](const arma::mat& graph) -> arma::mat { return arma::abs(graph); }),
            "linearity");
  breach_of(with([](const arma::mat& graph) -> arma::mat { return arma::sqrt(graph); }),
            "finite output");
  CHECK_MENTIONS(
      breach_of(with([](const arma::mat& graph) -> arma::mat { return arma::nonzeros(graph); }),
                "finite output"),
      "size");
}

TEST_CASE("the laws reject a wrong adjoint, at one entry") {
  const AnyLinearMap twice{RowSumMap::apply,
                           [](const arma::mat& image, arma::uword n) -> arma::mat {
                             return arma::repmat(image, 1, n) + arma::repmat(image.t(), n, 1);
                           }};
  const LawReport report = check_laws(twice, 20);
  REQUIRE_FALSE(report.passed());
  const LawFailure& failure = report.failures.front();
  CHECK(failure.law == "the adjoint");
  CHECK(arma::accu(arma::abs(arma::trimatl(failure.x))) == 1.0);
  CHECK(arma::accu(arma::abs(failure.y)) == 1.0);
  CHECK(arma::dot(twice.apply(failure.x), failure.y) !=
        arma::dot(failure.x, twice.adjoint(failure.y, 20)));

  breach_of(On{twice, Norm1{}}, "the adjoint");
  breach_of(On{twice, Nonnegative{}}, "the adjoint");
  CHECK_MENTIONS(breach_of(AnyLinearMap{RowSumMap::apply, IdentityMap::adjoint}, "the adjoint"),
                 "5 by 5");
  const auto reads_too_far = [](const arma::mat& image, arma::uword n) -> arma::mat {
    return arma::repmat(image.col(1), 1, n);
  };
  CHECK_MENTIONS(breach_of(AnyLinearMap{RowSumMap::apply, reads_too_far}, "the adjoint"), "throws");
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
    check_lawful(n, RoundingBarrier{4.0});
  }
}

TEST_CASE("the laws reject a wrong prox of a barrier") {
  for (const double factor : {0.0, 2.0, 4.4}) {
    CAPTURE(factor);
    for (const bool by_cholesky : {false, true}) {
      CHECK_FALSE(check_laws(LogDet{0.0, true, by_cholesky, factor}, 4).passed());
      CHECK_FALSE(check_laws(LogDet{1.0, true, by_cholesky, factor}, 4).passed());
    }
    CHECK_FALSE(check_laws(RoundingBarrier{factor}, 4).passed());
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

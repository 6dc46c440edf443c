// Each rewrite alone: the type that it gives, and that the part means what the node says.
#include <numbers>

#include <doctest/doctest.h>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

// NOLINTBEGIN(modernize-use-nullptr): the literal 0 of a constraint converts to a pointer.
namespace gramsmith::test {
namespace {
namespace rewrites {

namespace expr = detail::expr;

constexpr arma::uword n = 5;

struct Data {
  SymmetricVariable<> g{n};
  arma::mat w = signed_matrix(n, 1);
  arma::mat x = signed_matrix(n, 2);
  arma::mat positive = arma::abs(x) + n * arma::eye(n, n);
  /// It is not symmetric, and has zeros.
  arma::mat mask = arma::trimatu(arma::abs(signed_matrix(n, 3)), 1);
  arma::mat zeros = arma::zeros(n, n);

  template <class F>
  static double value_of(const F& term, const arma::mat& graph, const arma::mat& input) {
    const detail::AnyObjective objective{{detail::erase_term(term, input)}};
    return objective.value(graph, input);
  }

  /// The formula's one summand becomes an `Expected`, and has this value at `graph`.
  template <class Expected, class T>
  void check_term(const T& node, const arma::mat& graph, double value) const {
    const auto formula = expr::as_formula(node);
    const auto& summand = boost::hana::at_c<0>(formula.summands);
    const Expected term = expr::lower_term(summand);
    CHECK(value_of(term, graph, zeros) + expr::constant_of(summand) + formula.constant ==
          near(value, 1e-10));
  }

  template <class Expected, class T>
  void check_data_term(const T& node, const arma::mat& graph, double value) const {
    const auto formula = expr::as_formula(node);
    const auto& summand = boost::hana::at_c<0>(formula.summands);
    const Expected term = expr::lower_data_term(summand);
    CHECK(value_of(term, graph, expr::data_of(summand).entries({n, n})) +
              expr::constant_of(summand) ==
          near(value, 1e-10));
  }
};

template <class Expected, class T>
Expected lowered(const T& constraint) {
  static_assert(std::same_as<decltype(expr::lower_constraint(constraint)), Expected>);
  return expr::lower_constraint(constraint);
}

double squares(const arma::mat& matrix) { return arma::dot(matrix, matrix); }
double sizes(const arma::mat& matrix) { return arma::accu(arma::abs(matrix)); }

bool is(const Interval& interval, double lower, double upper) {
  return interval.lower == lower && interval.upper == upper;
}

template <class Set>
bool projects(const Set& set, arma::vec values, const arma::vec& expected) {
  set.project_spectrum(values);
  return arma::approx_equal(values, expected, "absdiff", 1e-12);
}

constexpr double inf = std::numeric_limits<double>::infinity();

TEST_CASE_FIXTURE(Data, "a function of a multiple of the variable becomes a plain term") {
  check_term<SquaredNorm>(3 * sum_squares(-2 * g), x, 12 * squares(x));
  check_term<Norm1>(norm1(g / -2), x, sizes(x) / 2);
  check_term<FrobeniusNorm>(frobenius_norm(-g), x, arma::norm(x, "fro"));
  check_term<TraceNorm>(trace_norm(g) * 2, x, 2 * arma::accu(arma::svd(x)));
  check_term<SpectralNorm>(spectral_norm(3 * g), x, 3 * arma::norm(x));
  check_term<MaxEigenvalue>(max_eigenvalue(g), x, arma::eig_sym(x).max());
  check_term<NegLogDet>(-(2 * log_det(g)), positive, -2 * std::log(arma::det(positive)));
  check_term<LogBarrier>(-sum_log(g), positive, -arma::accu(arma::log(positive)));
  check_term<SquaredDegrees>(sum_squares(2 * row_sums(g)), x, 4 * squares(arma::sum(x, 1)));
  check_term<DegreeBarrier>(-sum_log(row_sums(g)), positive,
                            -arma::accu(arma::log(arma::sum(positive, 1))));
}

TEST_CASE_FIXTURE(Data, "any other argument goes through On") {
  check_term<On<IdentityMap, MaxEigenvalue>>(max_eigenvalue(-g), x, -arma::eig_sym(x).min());
  check_term<On<IdentityMap, SpectralNorm>>(spectral_norm(g - 0.2), x, arma::norm(x - 0.2));
  check_term<On<DiagonalMap, Norm1>>(norm1(1 - diag(2 * (g + w))), x,
                                     sizes(1 - 2 * arma::diagvec(x + w)));
  check_term<On<IdentityMap, HuberLoss>>(huber(g, 100.0), x, squares(x));
  check_term<On<PairDistanceMap, SquaredNorm>>(sum_squares(pair_distances(g, {{0, 1}}) - 1), x,
                                               std::pow(x(0, 0) + x(1, 1) - (2 * x(0, 1)) - 1, 2));
}

TEST_CASE_FIXTURE(Data, "a linear scalar becomes an inner product and a constant") {
  check_term<Inner>(-2 * trace(g - w), x, -2 * arma::trace(x - w));
  check_term<Inner>(sum(mask % g) + 1, x, arma::dot(mask, x) + 1);
  check_term<Inner>(inner(w, laplacian(g)) - sum(g), x,
                    arma::dot(w, arma::diagmat(arma::sum(x, 1)) - x) - arma::accu(x));
  check_term<Inner>(inner(w.col(0), diag(g) + 3 * row_sums(g)), x,
                    arma::dot(w.col(0), x.diag() + 3 * arma::sum(x, 1)));
}

TEST_CASE_FIXTURE(Data, "a mask becomes weights") {
  check_term<Norm1>(2 * norm1(mask % g), x, 2 * sizes(mask % x));
  check_term<On<IdentityMap, Norm1>>(norm1(mask % (g - w)), x, sizes(mask % (x - w)));
  check_term<On<IdentityMap, WeightedFrobenius>>(sum_squares(g % mask), x, squares(mask % x));
  check_data_term<WeightedFrobenius>(sum_squares(mask % (w - g)), x, squares(mask % (x - w)));
  check_data_term<Scaled<WeightedFrobenius>>(2 * sum_squares(mask % g - w), x,
                                             2 * squares(mask % x - w));
  check_data_term<WeightedFrobenius>(sum_squares((w > 0) % (g - w)), x, squares((w > 0) % (x - w)));
  CHECK_REJECTS(minimize(norm1((mask + 1) % (g - mask))).solver(), "must be symmetric");
}

TEST_CASE_FIXTURE(Data, "the data term gives its matrix to the solver") {
  check_data_term<Frobenius>(sum_squares(w - g), x, squares(x - w));
  check_data_term<Scaled<Frobenius>>(sum_squares(2 * g + w), x, squares(2 * x + w));
  check_data_term<L1Distance>(norm1(g - w), x, sizes(x - w));
  check_data_term<HuberLoss>(huber(g - w, 100.0), x, squares(x - w));
  check_data_term<KLDivergence>(kl(g, 2 * positive), positive,
                                (1 - std::numbers::ln2) * arma::accu(positive));
  check_data_term<Cost>(inner(w, g), x, arma::dot(w, x));
  check_data_term<Linear>(-inner(g, w), x, -arma::dot(w, x));
  check_data_term<Cost>(-3 * inner(w, g), x, -3 * arma::dot(w, x));

  CHECK(&minimize(inner(x, g) + norm1(g - w) + sum_squares(g - x)).input() == &w);
  CHECK(&minimize(sum_squares(g - w) + kl(g, positive)).input() == &positive);
  CHECK(&minimize(norm1(g) + inner(x, g)).input() == &x);
  CHECK(identical(minimize(norm1(g) + trace(g)).input(), zeros));
}

TEST_CASE_FIXTURE(Data, "a comparison with one value becomes the set for its map") {
  lowered<Nonnegative>(0 <= g);
  lowered<Nonnegative>(-g <= 0);
  lowered<ZeroDiagonal>(0 == diag(g));
  lowered<UnitDiagonal>(diag(g) == arma::ones(n));
  lowered<Centered>(row_sums(g) == 0);
  lowered<Bistochastic>(arma::ones(n) == row_sums(g));
  CHECK(is(lowered<Box>(g <= 0).bounds(0, 1), -inf, 0.0));
  CHECK(is(lowered<Box>(1 - 2 * g >= 0).bounds(0, 1), -inf, 0.5));
  CHECK(is(lowered<Box>(-2 * g <= 1).bounds(0, 1), -0.5, inf));
  CHECK(is(lowered<RowSumBounds>(3 >= row_sums(g)).row_bounds(0), -inf, 3.0));
  CHECK(is(lowered<TotalWeight>(sum(row_sums(g)) == 4).part.bounds(0, 0), 4.0, 4.0));
  CHECK(is(lowered<expr::DiagonalBounds>(diag(g) <= 2).bounds(1, 1), -inf, 2.0));
  CHECK(is(lowered<On<LaplacianMap, Box>>(laplacian(g) >= -1).part.bounds(0, 0), -1.0, inf));
  CHECK(lowered<expr::EqualRowSums>(row_sums(g) == 3).row_sum(1) == 3.0);
  CHECK(lowered<RowSums>(2 * row_sums(g) == arma::ones(n)).row_sum(1) == 0.5);
  CHECK(lowered<RowSums>(row_sums(g) + arma::ones(n) == 0).row_sum(1) == -1.0);
  CHECK(projects(lowered<Trace>(sum(diag(g)) == 2), {0.0, 4.0}, {-1.0, 3.0}));
  CHECK(projects(lowered<TraceBounds>(trace(g) - 1 <= 1), {0.0, 4.0}, {-1.0, 3.0}));
  CHECK(projects(lowered<TraceBounds>(trace(g) >= 2), {0.0, 4.0}, {0.0, 4.0}));
}

TEST_CASE_FIXTURE(Data, "a masked comparison bounds single entries") {
  const auto support = lowered<Support>(mask % g == 0);
  CHECK(is(support.bounds(1, 0), 0.0, 0.0));
  CHECK(is(support.bounds(1, 1), -inf, inf));
  const auto below = lowered<expr::MaskedBounds>(-mask % g >= -1);
  CHECK(is(below.bounds(0, 1), -inf, 1 / mask(0, 1)));
  CHECK(is(below.bounds(1, 0), -inf, inf));
}

TEST_CASE_FIXTURE(Data, "a bound on a norm or on the spectrum becomes a spectral set") {
  const arma::vec values{-3.0, 4.0};
  lowered<PSD>(psd(g));
  lowered<On<IdentityMap, PSD>>(psd(w - g));
  lowered<On<LaplacianMap, TraceNormBall>>(trace_norm(laplacian(g)) <= 1);
  lowered<L1Ball>(norm1(g) <= 1);
  lowered<On<IdentityMap, FrobeniusBall>>(sum_squares(g - arma::eye(n, n)) <= 1);
  lowered<On<IdentityMap, expr::EuclideanBall>>(sum_squares(g - w) <= 1);
  CHECK(lowered<TraceNormBall>(7 >= 2 * trace_norm(-3 * g) + 1).radius() == 1.0);
  CHECK(projects(lowered<EigenvalueBounds>(psd(arma::eye(n, n) - g)), values, {-3.0, 1.0}));
  CHECK(projects(lowered<EigenvalueBounds>(psd(2 * g + 4 * arma::eye(n, n))), values, {-2.0, 4.0}));
  CHECK(projects(lowered<EigenvalueBounds>(spectral_norm(g) <= 2), values, {-2.0, 2.0}));
  CHECK(projects(lowered<EigenvalueBounds>(max_eigenvalue(g) <= 0), values, {-3.0, 0.0}));
  CHECK(projects(lowered<FrobeniusBall>(sum_squares(2 * g) <= 4), values, {-0.6, 0.8}));
  CHECK(projects(lowered<FrobeniusBall>(frobenius_norm(g) <= 1), values, {-0.6, 0.8}));
}

TEST_CASE_FIXTURE(Data, "the Laplacian's squares split only beside a zero diagonal") {
  const auto summand = boost::hana::at_c<0>((3 * sum_squares(2 * laplacian(g))).summands);
  const auto parts = expr::split_laplacian<true>(summand);
  const SquaredDegrees degrees = expr::lower_term(boost::hana::at_c<0>(parts));
  const SquaredNorm entries = expr::lower_term(boost::hana::at_c<1>(parts));
  x.diag().zeros();
  CHECK(value_of(degrees, x, zeros) + value_of(entries, x, zeros) ==
        near(12 * squares(arma::diagmat(arma::sum(x, 1)) - x), 1e-10));

  const auto smooth = minimize(sum_squares(laplacian(g)));
  static_assert(
      std::same_as<decltype(smooth)::Solver, SplittingALM<On<LaplacianMap, SquaredNorm>>>);
  static_assert(std::same_as<decltype(smooth.subject_to(diag(g) == 0))::Solver,
                             SplittingALM<Sum<SquaredDegrees, SquaredNorm>, ZeroDiagonal>>);
}

TEST_CASE_FIXTURE(Data, "a total of zero centres the rows only beside psd") {
  lowered<Centered>(expr::center_rows<true>(sum(g) == 0));
  lowered<TotalWeight>(expr::center_rows<true>(sum(g) <= 0));
  lowered<TotalWeight>(expr::center_rows<false>(sum(g) == 0));
  const Result centered = minimize(sum_squares(g - w)).subject_to(sum(g) == 0, psd(g)).solve();
  CHECK(centered.constraints().front().name == "centered");
  CHECK(arma::norm(arma::sum(centered.graph(), 1)) < 1e-10);
}

}  // namespace rewrites
}  // namespace
}  // namespace gramsmith::test
// NOLINTEND(modernize-use-nullptr)

// The built-in terms and maps, against their formulas.
#include <cmath>

#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

/// As a solver evaluates it.
template <class F>
double objective_at(const F& objective, const arma::mat& graph,
                    const arma::mat& input = arma::mat(2, 2)) {
  return detail::problem_for_laws(objective, input).objective.value(graph, input);
}

/// Its eigenvalues are 2 and −3, and its rows sum to 3 and 0.
arma::mat indefinite_pair() { return {{1.0, 2.0}, {2.0, -2.0}}; }

/// Its eigenvalues are 1 and 6, and its rows sum to 7 and 4.
arma::mat definite_pair() { return {{5.0, 2.0}, {2.0, 2.0}}; }

TEST_CASE("terms on the entries have the values of their formulas") {
  const arma::mat graph = indefinite_pair();
  const arma::mat other{{0.5, 4.0}, {4.0, 1.0}};
  CHECK(objective_at(Norm1{0.5}, graph) == 3.5);
  CHECK(objective_at(Norm1{other}, graph) == 18.5);
  CHECK(objective_at(OffDiagonalNorm1{3.0}, graph) == 12.0);
  CHECK(objective_at(SquaredNorm{2.0}, graph) == 26.0);
  CHECK(objective_at(FrobeniusNorm{2.0}, graph) == near(2 * std::sqrt(13.0), 1e-15));
  CHECK(objective_at(Cost{}, graph, other) == 14.5);
  CHECK(objective_at(Linear{}, graph, other) == -14.5);
  CHECK(objective_at(Inner{other}, graph) == 14.5);
  // The differences are 0.5, twice 2, and 3.
  CHECK(objective_at(HuberLoss{1.0}, graph, other) == 0.25 + 6 + 5);
  CHECK(objective_at(LogBarrier{2.0}, definite_pair()) == near(-2 * std::log(40.0), 1e-15));
  CHECK(objective_at(LogBarrier{}, graph) == arma::datum::inf);
}

TEST_CASE("terms on the eigenvalues and the row sums have the values of their formulas") {
  const arma::mat graph = indefinite_pair();
  CHECK(objective_at(TraceNorm{2.0}, graph) == near(10.0, 1e-14));
  CHECK(objective_at(SpectralNorm{2.0}, graph) == near(6.0, 1e-14));
  CHECK(objective_at(MaxEigenvalue{2.0}, graph) == near(4.0, 1e-14));
  CHECK(objective_at(MaxEigenvalue{}, -definite_pair()) == near(-1.0, 1e-14));
  CHECK(objective_at(NegLogDet{2.0}, definite_pair()) == near(-2 * std::log(6.0), 1e-14));
  CHECK(objective_at(NegLogDet{}, -definite_pair()) == arma::datum::inf);
  CHECK(objective_at(SquaredDegrees{2.0}, definite_pair()) == 130.0);
  CHECK(objective_at(DegreeBarrier{2.0}, definite_pair()) == near(-2 * std::log(28.0), 1e-15));
  CHECK(objective_at(DegreeBarrier{}, graph) == arma::datum::inf);
}

TEST_CASE("the maps give what their formulas say") {
  const arma::mat graph = definite_pair();
  CHECK(identical(DiagonalMap::apply(graph), arma::vec{5.0, 2.0}));
  CHECK(identical(RowSumMap::apply(graph), arma::vec{7.0, 4.0}));
  CHECK(identical(TotalMap::apply(graph), arma::vec{11.0}));
  CHECK(identical(LaplacianMap::apply(graph), arma::mat{{2.0, -2.0}, {-2.0, 2.0}}));
  CHECK(identical(MaskMap{indefinite_pair()}.apply(graph), arma::mat{{5.0, 4.0}, {4.0, -4.0}}));
  CHECK(identical(InnerMap{indefinite_pair()}.apply(graph), arma::vec{9.0}));
  const arma::mat points = detail::normal_matrix(4, 3, 0);
  CHECK(PairDistanceMap{{{3, 1}}}.apply(points * points.t()).front() ==
        near(arma::accu(arma::square(points.row(3) - points.row(1))), 1e-13));
}

TEST_CASE("weights, sums and maps combine the values") {
  const arma::mat graph = definite_pair();
  const arma::vec offset{1.0, 10.0};
  CHECK(objective_at(2.0 * (Norm1{} + 3.0 * TraceNorm{} + SquaredDegrees{}), graph) ==
        near(2 * (11 + 21 + 65), 1e-14));
  CHECK(objective_at(Sum<>{}, graph) == 0.0);
  CHECK(objective_at(On{DiagonalMap{}, Norm1{}, offset, 2.0}, graph) == 9 + 6);
  CHECK(objective_at(On{RowSumMap{}, SquaredNorm{}, offset, -1.0}, graph) == 64 + 196);
  CHECK(objective_at(On{RowSumMap{}, MaxEigenvalue{}, offset}, graph) == 6.0);
  CHECK(objective_at(On{LaplacianMap{}, SpectralNorm{}}, graph) == near(4.0, 1e-14));
  // The part sees zero as its input.
  CHECK(objective_at(On{TotalMap{}, Frobenius{}, arma::vec{1.0}}, graph, graph) == 100.0);
}

TEST_CASE("the distance plus one term has the answer that is known in closed form") {
  const arma::mat input = signed_matrix(6, 0);
  const auto graph_of = [&]<class F>(const F& term) -> arma::mat {
    return SplittingALM<Sum<Frobenius, F>>{term}.solve(input, {.tolerance = 1e-7}).graph();
  };
  const auto shrunk = [](const arma::mat& values, double by) -> arma::mat {
    return arma::sign(values) % arma::clamp(arma::abs(values) - by, 0.0, arma::datum::inf);
  };
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, input);
  const auto with_spectrum = [&](const arma::vec& changed) -> arma::mat {
    return vectors * arma::diagmat(changed) * vectors.t();
  };
  CHECK(relative_error(graph_of(Norm1{1.0}), shrunk(input, 0.5)) < 1e-6);
  CHECK(relative_error(graph_of(SquaredNorm{3.0}), input / 4) < 1e-6);
  CHECK(relative_error(graph_of(Cost{}), input / 2) < 1e-6);
  CHECK(relative_error(graph_of(FrobeniusNorm{2.0}), input * (1 - (1 / arma::norm(input, "fro")))) <
        1e-6);
  CHECK(relative_error(graph_of(TraceNorm{2.0}), with_spectrum(shrunk(values, 1.0))) < 1e-6);
  CHECK(relative_error(graph_of(NegLogDet{2.0}),
                       with_spectrum((values + arma::sqrt(arma::square(values) + 4)) / 2)) < 1e-6);

  // The gradient of Σ f(r_i) over the symmetric matrices is (f′(r_i) + f′(r_j)) / 2.
  const arma::mat graph = graph_of(DegreeBarrier{});
  const arma::mat slopes = arma::repmat(-1 / arma::sum(graph, 1), 1, 6);
  CHECK(relative_error(graph + (slopes + slopes.t()) / 4, input) < 1e-5);
}

TEST_CASE("terms and maps refuse bad parameters") {
  const arma::mat graph = definite_pair();
  CHECK_REJECTS(Norm1{-1.0}, "norm1");
  CHECK_REJECTS(objective_at(-1.0 * Frobenius{}, graph), "frobenius");
  CHECK_REJECTS(objective_at(Norm1{arma::mat(arma::ones(3, 3))}, graph), "the weights of norm1");
  CHECK_REJECTS(objective_at(On{RowSumMap{}, Norm1{}, arma::vec(3)}, graph),
                "its offset has 3 by 1");
  CHECK_REJECTS(objective_at(On{RowSumMap{}, Norm1{}, arma::vec(2), 0.0}, graph), "not zero");
  CHECK_REJECTS(objective_at(On{LaplacianMap{}, DegreeBarrier{}}, graph),
                "only to the graph itself");
  CHECK_REJECTS(objective_at(On{MaskMap{arma::trimatu(graph)}, TraceNorm{}}, graph),
                "not symmetric");
  CHECK_REJECTS(objective_at(On{PairDistanceMap{{{0, 2}}}, Norm1{}}, graph), "the point 2");
}

TEST_CASE("a term that only reads the input is refused on a map, where it would vanish") {
  const arma::mat graph{{1.0, 2.0}, {2.0, 5.0}};
  CHECK_REJECTS(objective_at(On{LaplacianMap{}, Cost{}}, graph, graph), "use inner");
  CHECK_REJECTS(objective_at(On{RowSumMap{}, 2 * Linear{}}, graph, graph), "use inner");
  CHECK_REJECTS(objective_at(On{IdentityMap{}, Cost{}, graph}, graph, graph), "use inner");
  CHECK(objective_at(On{LaplacianMap{}, Inner{graph}}, graph) == 4.0);
  CHECK(objective_at(On{LaplacianMap{}, Inner{arma::mat(2, 2)}}, graph) == 0.0);
}

}  // namespace
}  // namespace gramsmith::test

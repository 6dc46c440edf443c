// The aliases beyond NLK, BBS and SMKL, each against what its source says the answer is.
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the nearest correlation matrix is not what alternating projection finds") {
  const Result result =
      NearestCorrelation{}.solve({{1, 1, 0}, {1, 1, 1}, {0, 1, 1}}, {.tolerance = 1e-9});
  CHECK(std::sqrt(result.objective()) == near(0.527790464, 1e-8));
  CHECK(result.graph()(0, 1) == near(0.76068985, 1e-7));
  CHECK(result.graph()(0, 2) == near(0.15729811, 1e-7));
}

TEST_CASE("KL bistochastication is Sinkhorn's scaling, at any scale of the input") {
  const arma::mat input = neighbor_graph(30, 0);
  arma::vec scaling = arma::ones(30);
  for (int sweep = 0; sweep < 500; ++sweep) {
    scaling = arma::sqrt(scaling / (input * scaling));
  }
  for (const double scale : {1e-6, 1.0, 1e6}) {
    const Result result = KLBistochastic{}.solve(scale * input, {.tolerance = 1e-7});
    CHECK(result.status() == Status::optimal);
    CHECK(relative_error(result.graph(), input % (scaling * scaling.t())) < 3e-7);
    CHECK(arma::accu(result.graph() != 0.0) == arma::accu(input != 0.0));
  }
}

TEST_CASE("semidefinite spectral clustering agrees with Dykstra's method") {
  const arma::mat input = 3 * neighbor_graph(12, 1) - arma::eye(12, 12);
  const arma::mat centring = arma::eye(12, 12) - 1.0 / 12;
  arma::mat point = input;
  arma::mat of_spectrum(12, 12);
  arma::mat of_entries(12, 12);
  for (int sweep = 0; sweep < 1'500; ++sweep) {
    arma::vec values;
    arma::mat vectors;
    arma::eig_sym(values, vectors, arma::symmatl(centring * (point + of_spectrum) * centring));
    const arma::mat middle =
        vectors * arma::diagmat(arma::clamp(values, 0.0, 1e9)) * vectors.t() + 1.0 / 12;
    of_spectrum += point - middle;
    point = arma::clamp(middle + of_entries, 0.0, 1e9);
    of_entries += middle - point;
  }
  const Result result = SemidefiniteSpectral{}.solve(input, {.tolerance = 1e-6});
  CHECK(relative_error(result.graph(), point) < 3e-6);
  CHECK(std::ranges::all_of(result.constraints(), &SetReport::active));
}

TEST_CASE("the Peng-Wei relaxation is exact on well separated groups") {
  const arma::mat points = detail::blobs(24, 3, 12.0, 0).features;
  const arma::mat partition = arma::kron(arma::ones(8, 8), arma::eye(3, 3)) / 8;
  const Result result = PengWei{Trace{3.0}}.solve(points * points.t(), {.tolerance = 1e-6});
  CHECK(result.status() == Status::optimal);
  CHECK(relative_error(result.graph(), partition) < 1e-5);
  const double within_groups = arma::accu(arma::square(points - partition * points));
  CHECK(arma::dot(points, points) + result.objective() == near(within_groups, 1e-3));
}

}  // namespace
}  // namespace gramsmith::test

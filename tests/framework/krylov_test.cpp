#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/framework/linalg/lanczos.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("conjugate gradients solve one system and a block of them alike") {
  const arma::mat weights = arma::symmatl(arma::abs(detail::seeded_block(30, 30)));
  const arma::vec diagonal = arma::sum(weights, 1) + 0.5;
  const arma::mat system = arma::diagmat(diagonal) - weights;
  arma::mat right = detail::seeded_block(30, 3);
  right.col(2).zeros();
  const arma::mat expected = arma::solve(system, right);
  const auto times = [&](const arma::mat& block) -> arma::mat { return weights * block; };
  CHECK(relative_error(detail::solve_by_products(times, diagonal, right), expected) < 1e-9);

  detail::DiagonalCG newton;
  CHECK(relative_error(
            newton.descend(-right.col(0), diagonal, 0.0, {1e-11, 100},
                           [&](const arma::vec& x, arma::vec& image) { image = system * x; }),
            expected.col(0)) < 1e-9);
}

TEST_CASE("Lanczos runs that advance together end apart, and each Gauss rule has the moments") {
  const arma::vec spectrum = arma::linspace(-1.0, 2.0, 40);
  arma::mat starts = detail::seeded_block(40, 2);
  starts.col(1).subvec(1, 38).zeros();
  std::vector<detail::Lanczos> runs{{starts.col(0), 40}, {starts.col(1), 40}};
  detail::Lanczos::advance_together(
      runs, 6, [&](const arma::mat& block) -> arma::mat { return block.each_col() % spectrum; });
  CHECK(runs[0].steps() == 6);
  CHECK(runs[1].steps() == 2);
  for (arma::uword k = 0; k < 2; ++k) {
    const auto [nodes, weights] = runs[k].gauss_rule();
    const arma::vec shares = arma::square(arma::normalise(starts.col(k)));
    const double moment = arma::dot(weights, arma::pow(nodes, 11));
    CHECK(moment == near(arma::dot(shares, arma::pow(spectrum, 11)), 1e-10));
  }
}

}  // namespace
}  // namespace gramsmith::test

#include <gramsmith/framework/linalg/lyapunov.hpp>
#include <gramsmith/gramsmith.hpp>

#include "support/checks.hpp"
#include "support/inputs.hpp"

namespace gramsmith::test {
namespace {

TEST_CASE("the prox of self-expression is stationary, at any rank of the kernel") {
  const arma::uword points = 50;
  const arma::mat embedding = detail::normal_matrix(points, 3, 1);
  const arma::mat point = signed_matrix(points, 2);
  for (const arma::uword rank : {0U, 1U, 17U, 60U}) {
    const arma::mat factor = detail::normal_matrix(points, rank, 3);
    const arma::mat kernel = factor * factor.t();
    arma::mat s = point;
    SelfExpression{0.7, 0.4, embedding}.prox(s, 0.25, kernel);
    const arma::mat gradient = kernel * s + s * kernel - 2 * kernel + 1.4 * s +
                               0.2 * arma::square(pairwise_distances(embedding));
    CHECK(relative_error(s + 0.25 * gradient, point) < 1e-11);
  }
}

TEST_CASE("the Lyapunov solver in single precision agrees with a Sylvester solve") {
  const arma::mat kernel = GaussianAffinity{}.from_features(detail::normal_matrix(70, 5, 0));
  arma::vec values;
  arma::mat vectors;
  arma::eig_sym(values, vectors, kernel);
  arma::mat point = signed_matrix(70, 1);
  const arma::mat half = kernel + 3 * arma::eye(70, 70);
  const arma::mat expected = arma::syl(half, half, arma::mat(-2 * kernel - 4 * point));
  detail::Lyapunov<float>(values, vectors, {}, {}).solve(point, 4.0, 6.0);
  CHECK(relative_error(point, expected) < 2e-6);
}

}  // namespace
}  // namespace gramsmith::test

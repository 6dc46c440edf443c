#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/right_factor.hpp>
#include <gramsmith/framework/linalg/subspace_iteration.hpp>

namespace gramsmith::detail {
namespace {

/// Shares of the largest eigenvalue: what is rounding, and what a matrix that was saved with a few
/// digits can have below zero.
constexpr double gram_rounding = 1e-13;
constexpr double most_negative_share = 1e-3;

/// By Cholesky's method with pivots, if the rank is low enough for that to beat an eigensolver.
std::optional<arma::mat> thin_root(const arma::mat& gram) {
  const arma::uword n = gram.n_rows;
  arma::mat root(n, n / 3, arma::fill::none);
  arma::vec left = gram.diag();
  const double negligible = gram_rounding * left.max();
  arma::uword rank = 0;
  for (; left.max() > negligible; ++rank) {
    if (rank == root.n_cols) {
      return std::nullopt;
    }
    const arma::uword pivot = left.index_max();
    const arma::mat done(root.memptr(), n, rank, false);
    root.col(rank) = (gram.col(pivot) - done * done.row(pivot).t()) / std::sqrt(left[pivot]);
    left -= arma::square(root.col(rank));
    left[pivot] = 0.0;
  }
  root.resize(n, std::max<arma::uword>(rank, 1));
  const arma::vec probe = seeded_block(n, 1);
  const arma::vec image = gram * probe;
  return rank > 0 && arma::norm(image - root * (root.t() * probe)) <= 1e-10 * arma::norm(image)
             ? std::optional(std::move(root))
             : std::nullopt;
}

}  // namespace

std::shared_ptr<const RightFactor> factor_of_points(arma::mat points) {
  require_finite(points, "the matrix of a product");
  RightFactor factor{std::move(points), {}, {}, {}};
  if (!arma::svd_econ(factor.u, factor.values, factor.v, factor.matrix)) {
    throw std::runtime_error("LAPACK found no singular value decomposition");
  }
  const arma::uword rank = arma::accu(factor.values > gram_rounding * factor.values.max());
  factor.u.resize(factor.u.n_rows, rank);
  factor.values.resize(rank);
  factor.v.resize(factor.v.n_rows, rank);
  return std::make_shared<const RightFactor>(std::move(factor));
}

std::shared_ptr<const RightFactor> factor_of_gram(const arma::mat& gram) {
  if (auto root = thin_root(gram)) {
    return factor_of_points(std::move(*root));
  }
  if (!gram.is_symmetric(1e-6)) {
    reject("self-expression takes the inner products of the points, which are symmetric, but the ",
           "input is not");
  }
  arma::mat vectors = gram;
  const arma::vec squares = decompose_in_place(vectors);
  if (squares.front() < -most_negative_share * squares.back()) {
    reject("self-expression takes the inner products of the points, or a kernel, but the input ",
           "has the eigenvalue ", squares.front());
  }
  const arma::uword rank =
      arma::accu(squares > std::max(gram_rounding * squares.back(), -squares.front()));
  if (rank == 0) {
    return factor_of_points(arma::mat(gram.n_rows, 1));
  }
  RightFactor factor{
      {}, vectors.tail_cols(rank), arma::sqrt(squares.tail(rank)), arma::eye(rank, rank)};
  factor.matrix = factor.u.each_row() % factor.values.t();
  return std::make_shared<const RightFactor>(std::move(factor));
}

}  // namespace gramsmith::detail

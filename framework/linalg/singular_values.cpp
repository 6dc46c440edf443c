#include <stdexcept>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/singular_values.hpp>

namespace gramsmith::detail {
namespace {

/// The eigenvectors of AᵀA take a third of the time, but lose the values below this share of the
/// largest. That is harmless if all of those are scaled alike.
constexpr double least_resolved_value = 1e-5;

arma::vec changed_values(const arma::vec& before, const std::function<void(arma::vec&)>& change) {
  arma::vec after = before;
  change(after);
  if (after.n_elem != before.n_elem || !after.is_finite()) {
    reject("a spectral term or set must leave ", before.n_elem, " finite values");
  }
  return after;
}

bool change_by_gram(arma::mat& matrix, const std::function<void(arma::vec&)>& change) {
  arma::mat vectors = matrix.t() * matrix;
  if (!vectors.is_finite()) {
    return false;
  }
  const arma::vec before =
      arma::sqrt(arma::clamp(decompose_in_place(vectors), 0.0, arma::datum::inf));
  const arma::vec after = changed_values(before, change);
  const arma::uvec faint = arma::find(before <= least_resolved_value * before.back());
  if (!faint.is_empty() && arma::all(after(faint) == before(faint)) &&
      arma::any(before(faint) > 0.0)) {
    const arma::uvec moved = arma::find(after != before);
    const arma::mat kept = vectors.cols(moved);
    matrix += matrix * kept * arma::diagmat((after(moved) / before(moved)) - 1.0) * kept.t();
    return true;
  }
  if (!after(faint).is_zero()) {
    return false;
  }
  const arma::uvec used = arma::find(after);
  const arma::mat kept = vectors.cols(used);
  arma::mat left = matrix * kept;
  left.each_row() %= (after(used) / before(used)).t();
  matrix = left * kept.t();
  return true;
}

}  // namespace

arma::vec singular_values(const arma::mat& matrix) {
  arma::vec values;
  if (!arma::svd(values, matrix)) {
    throw std::runtime_error("LAPACK found no singular values");
  }
  return arma::reverse(values);
}

void change_singular_values(arma::mat& matrix, const std::function<void(arma::vec&)>& change) {
  constexpr arma::uword least_columns_for_gram = 32;
  if (matrix.n_cols >= least_columns_for_gram && matrix.n_cols <= matrix.n_rows &&
      change_by_gram(matrix, change)) {
    return;
  }
  arma::mat left;
  arma::mat right;
  arma::vec values;
  // Divide and conquer fails on a few matrices.
  if (!arma::svd_econ(left, values, right, matrix) &&
      !arma::svd_econ(left, values, right, matrix, "both", "std")) {
    throw std::runtime_error("LAPACK found no singular value decomposition");
  }
  left.each_row() %= arma::reverse(changed_values(arma::reverse(values), change)).t();
  matrix = left * right.t();
}

}  // namespace gramsmith::detail

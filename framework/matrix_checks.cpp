#include <algorithm>
#include <cmath>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

template <class Test>
void reject_first(const arma::mat& matrix, std::string_view demand, Test is_bad) {
  const double* bad = std::find_if(matrix.begin(), matrix.end(), is_bad);
  if (bad != matrix.end()) {
    const auto index = static_cast<arma::uword>(bad - matrix.begin());
    reject(demand, ", but row ", (index % matrix.n_rows) + 1, ", column ",
           (index / matrix.n_rows) + 1, " holds ", *bad);
  }
}

}  // namespace

void require_within_limit(arma::uword points) {
  if (points > max_points) {
    reject(points, " points are more than the limit of ", max_points);
  }
}

void require_finite(const arma::mat& matrix, std::string_view what) {
  if (matrix.is_empty()) {
    reject(what, " is empty");
  }
  reject_first(matrix, concat(what, " must be finite"),
               [](double entry) { return !std::isfinite(entry); });
}

void require_square(const arma::mat& matrix, std::string_view what) {
  if (!matrix.is_square()) {
    reject(what, " must be square, but has ", matrix.n_rows, " rows and ", matrix.n_cols,
           " columns");
  }
  require_within_limit(matrix.n_rows);
  require_finite(matrix, what);
}

void require_nonnegative(const arma::mat& matrix, std::string_view what) {
  reject_first(matrix, concat(what, " must be nonnegative"),
               [](double entry) { return entry < 0.0; });
}

std::optional<std::string> symmetrize(arma::mat& matrix) {
  // Files written in single precision or with seven digits differ by this much.
  const double rounding = 1e-6 * std::max(matrix.max(), -matrix.min());
  double worst = 0.0;
  arma::uword worst_row = 0;
  arma::uword worst_column = 0;
  for (arma::uword j = 0; j < matrix.n_cols; ++j) {
    for (arma::uword i = j + 1; i < matrix.n_rows; ++i) {
      const double gap = matrix.at(j, i) - matrix.at(i, j);
      if (gap == 0.0) {
        continue;
      }
      if (std::abs(gap) > worst) {
        worst = std::abs(gap);
        worst_row = i + 1;
        worst_column = j + 1;
      }
      matrix.at(i, j) += gap / 2;
      matrix.at(j, i) = matrix.at(i, j);
    }
  }
  if (worst <= rounding) {
    return std::nullopt;
  }
  return concat("the matrix is not symmetric, so each pair was replaced by its mean; entries (",
                worst_column, ", ", worst_row, ") and (", worst_row, ", ", worst_column,
                ") differ most, by ", worst);
}

}  // namespace gramsmith::detail

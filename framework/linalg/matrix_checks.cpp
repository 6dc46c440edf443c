#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {
namespace {

[[noreturn]] void reject_entry(std::string_view demand, arma::uword row, arma::uword column,
                               double entry) {
  reject(demand, ", but row ", row + 1, ", column ", column + 1, " holds ", entry);
}

template <class Test>
void reject_first(const arma::mat& matrix, std::string_view demand, Test is_bad) {
  const double* bad = std::find_if(matrix.begin(), matrix.end(), is_bad);
  if (bad != matrix.end()) {
    const auto index = static_cast<arma::uword>(bad - matrix.begin());
    reject_entry(demand, index % matrix.n_rows, index / matrix.n_rows, *bad);
  }
}

template <class Test>
void reject_first(const arma::sp_mat& matrix, std::string_view demand, Test is_bad) {
  matrix.sync();
  const double* bad = std::find_if(matrix.values, matrix.values + matrix.n_nonzero, is_bad);
  if (const auto place = static_cast<arma::uword>(bad - matrix.values); place < matrix.n_nonzero) {
    const auto* next =
        std::upper_bound(matrix.col_ptrs, matrix.col_ptrs + matrix.n_cols + 1, place);
    reject_entry(demand, matrix.row_indices[place],
                 static_cast<arma::uword>(next - matrix.col_ptrs - 1), *bad);
  }
}

void require_finite_entries(const auto& matrix, std::string_view what) {
  if (matrix.is_empty()) {
    reject(what, " is empty");
  }
  // A sum is quick to find, and is finite only if all of its terms are.
  if (std::isfinite(arma::accu(matrix))) {
    return;
  }
  reject_first(matrix, concat(what, " must be finite"),
               [](double entry) { return !std::isfinite(entry); });
}

void require_square_shape(const auto& matrix, std::string_view what) {
  if (!matrix.is_square()) {
    reject(what, " must be square, but has ", matrix.n_rows, " rows and ", matrix.n_cols,
           " columns");
  }
}

/// The pair of mirrored entries that differ most.
struct WorstPair {
  double gap = 0.0;
  arma::uword row = 0;
  arma::uword column = 0;

  void consider(double difference, arma::uword i, arma::uword j) {
    if (std::abs(difference) > gap) {
      *this = {std::abs(difference), i + 1, j + 1};
    }
  }

  [[nodiscard]] std::optional<std::string> warning(double largest_entry) const {
    // Files written in single precision or with seven digits differ by this much.
    if (gap <= 1e-6 * largest_entry) {
      return std::nullopt;
    }
    return concat("the matrix is not symmetric, so each pair was replaced by its mean; entries (",
                  column, ", ", row, ") and (", row, ", ", column, ") differ most, by ", gap);
  }
};

/// Averages each entry with its mirror image in place, which spares several copies of a large
/// graph. It stops and returns false at an entry that has none, or that cancels with it.
bool average_pairs(arma::sp_mat& matrix, WorstPair& worst) {
  matrix.sync();
  // The mirror images of a row's entries lie in order down its column.
  std::vector<arma::uword> next(matrix.col_ptrs, matrix.col_ptrs + matrix.n_cols);
  LongStep step("checking that the graph is symmetric", matrix.n_cols);
  bool paired = true;
  for (arma::uword j = 0; paired && j < matrix.n_cols; ++j) {
    for (arma::uword k = next[j]; paired && k < matrix.col_ptrs[j + 1]; ++k) {
      const arma::uword i = matrix.row_indices[k];
      const arma::uword mirror = next[i]++;
      paired = mirror < matrix.col_ptrs[i + 1] && matrix.row_indices[mirror] == j &&
               matrix.values[mirror] != -matrix.values[k];
      if (paired && matrix.values[mirror] != matrix.values[k]) {
        const double gap = matrix.values[mirror] - matrix.values[k];
        worst.consider(gap, i, j);
        arma::access::rw(matrix.values[mirror]) = arma::access::rw(matrix.values[k]) += gap / 2;
      }
    }
    step.advance();
  }
  // This drops Armadillo's cache of the entries.
  matrix *= 1.0;
  return paired;
}

}  // namespace

void require_within_limit(arma::uword points) {
  if (points > max_points) {
    reject(points, " points are more than the limit of ", max_points, " for dense matrices");
  }
}

void require_within_sparse_limit(arma::uword points) {
  if (points > max_sparse_points) {
    reject(points, " points are more than the limit of ", max_sparse_points, " for sparse graphs");
  }
}

void require_finite(const arma::mat& matrix, std::string_view what) {
  require_finite_entries(matrix, what);
}

void require_finite(const arma::sp_mat& matrix, std::string_view what) {
  require_finite_entries(matrix, what);
}

void require_square(const arma::mat& matrix, std::string_view what) {
  require_square_shape(matrix, what);
  require_within_limit(matrix.n_rows);
  require_finite(matrix, what);
}

void require_square(const arma::sp_mat& matrix, std::string_view what) {
  require_square_shape(matrix, what);
  require_within_sparse_limit(matrix.n_rows);
  require_finite(matrix, what);
}

void require_nonnegative(const arma::mat& matrix, std::string_view what) {
  reject_first(matrix, concat(what, " must be nonnegative"),
               [](double entry) { return entry < 0.0; });
}

void require_nonnegative(const arma::sp_mat& matrix, std::string_view what) {
  reject_first(matrix, concat(what, " must be nonnegative"),
               [](double entry) { return entry < 0.0; });
}

void require_points(arma::uword points, arma::uword input_points, std::string_view what) {
  if (points != input_points) {
    reject(what, " must be for the input's ", input_points, " points, not for ", points);
  }
}

double squares_between(const arma::mat& one, const arma::mat& other) {
  const double* a = one.memptr();
  const double* b = other.memptr();
  const arma::uword count = one.n_elem;
  double sum = 0.0;
#pragma omp simd reduction(+ : sum)
  for (arma::uword k = 0; k < count; ++k) {
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  }
  return sum;
}

arma::mat checked_symmetric_part(const arma::mat& matrix, std::string_view what) {
  require_square(matrix, what);
  return (matrix + matrix.t()) / 2;
}

double checked_radius(double radius, std::string_view what) {
  if (std::isnan(radius) || radius < 0.0) {
    reject(what, " must be zero or more, but is ", radius);
  }
  return radius;
}

double checked_finite(double parameter, std::string_view what) {
  if (!std::isfinite(parameter)) {
    reject(what, " must be a finite number, but is ", parameter);
  }
  return parameter;
}

Interval checked_interval(Interval interval, std::string_view what) {
  if (interval.empty()) {
    reject(what, " leave no number between ", interval.lower, " and ", interval.upper);
  }
  return interval;
}

void require_positive(double parameter, std::string_view what) {
  if (std::isnan(parameter) || parameter < 1e-20 || parameter > 1e20) {
    reject(what, " must be a positive number between 1e-20 and 1e20, but is ", parameter);
  }
}

void require_not_negative(double parameter, std::string_view what) {
  if (std::isnan(parameter) || parameter < 0.0 || parameter > 1e20) {
    reject(what, " must be a number between 0 and 1e20, but is ", parameter);
  }
}

std::optional<std::string> symmetrize(arma::mat& matrix) {
  const double largest = std::max(matrix.max(), -matrix.min());
  WorstPair worst;
  for_each_pair(matrix.n_rows, [&](arma::uword i, arma::uword j) {
    if (const double gap = matrix.at(j, i) - matrix.at(i, j); gap != 0.0) {
      worst.consider(gap, i, j);
      matrix.at(j, i) = matrix.at(i, j) += gap / 2;
    }
  });
  return worst.warning(largest);
}

std::optional<std::string> symmetrize(arma::sp_mat& matrix) {
  const double largest = std::max(matrix.max(), -matrix.min());
  WorstPair worst;
  if (average_pairs(matrix, worst)) {
    return worst.warning(largest);
  }
  const arma::sp_mat gaps = matrix.t() - matrix;
  for (auto gap = gaps.begin(); gap != gaps.end(); ++gap) {
    worst.consider(*gap, gap.row(), gap.col());
  }
  matrix = (matrix + matrix.t()) / 2;
  return worst.warning(largest);
}

}  // namespace gramsmith::detail

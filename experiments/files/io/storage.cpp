#include <algorithm>
#include <bit>
#include <cmath>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/parallel.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

/// Copies whole rows that lie one after another to `to` in `matrix`, a band at a time, which stays
/// in the cache.
void transpose_into(const double* from, arma::uword rows, double* to, const arma::mat& matrix) {
  constexpr arma::uword band = 64;
  for (arma::uword top = 0; top < rows; top += band) {
    for (arma::uword j = 0; j < matrix.n_cols; ++j) {
      for (arma::uword i = top; i < std::min(top + band, rows); ++i) {
        to[i + (j * matrix.n_rows)] = from[j + (i * matrix.n_cols)];
      }
    }
  }
}

}  // namespace

void require_storable(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices) {
  require_dense(rows, columns, slices, 2.0);
}

void require_storable_sparse(std::uint64_t rows, std::uint64_t columns, std::uint64_t entries) {
  if (rows == 0 || columns == 0) {
    reject("the matrix is empty");
  }
  const std::string what =
      concat("a sparse matrix of ", rows, " by ", columns, " with ", entries, " entries");
  const auto side = static_cast<double>(std::max(rows, columns));
  // The list of entries, its sorting and the result.
  const double bytes = (80.0 * static_cast<double>(entries)) + (32.0 * side);
  if (side > max_sparse_side) {
    reject(what, " would take ", in_gigabytes(bytes), ", and is past the limit of ",
           max_sparse_side, " rows or columns");
  }
  require_bytes(bytes, what);
}

void require_label_count(std::uint64_t count) {
  if (count > max_sparse_side) {
    reject(count, " labels or names are past the limit of ", max_sparse_side);
  }
}

std::span<double> DenseRows::add() {
  if (room_ == 0) {
    require_dense(rows_ + 1, columns_, 1, 1.0);
    room_ = std::max<arma::uword>(std::min(rows_, (arma::uword{1} << 22) / columns_), 4);
    blocks_.emplace_back(columns_, room_, arma::fill::none);
  }
  ++rows_;
  return {blocks_.back().colptr(blocks_.back().n_cols - room_--), columns_};
}

arma::mat DenseRows::finish() {
  require_dense(rows_, columns_, 1, 1.0);
  arma::mat matrix(rows_, columns_, arma::fill::none);

  for (arma::uword first = 0; first < rows_; blocks_.pop_front()) {
    const arma::uword count = std::min(blocks_.front().n_cols, rows_ - first);
    share_among_cores(count, columns_, [&](arma::uword top, arma::uword end) {
      transpose_into(blocks_.front().colptr(top), end - top, &matrix.at(first + top, 0), matrix);
    });
    first += count;
  }
  return matrix;
}

void SparseEntries::add(std::uint64_t row, std::uint64_t column, double value) {
  if (std::max(row, column) >= max_sparse_side || std::has_single_bit(values_.size())) {
    require_storable_sparse(std::max(row, row + 1), std::max(column, column + 1), values_.size());
  }
  places_.push_back(row);
  places_.push_back(column);
  values_.push_back(value);
}

arma::sp_mat SparseEntries::finish(std::uint64_t rows, std::uint64_t columns) const {
  require_storable_sparse(rows, columns, values_.size());
  if (values_.empty()) {
    return arma::sp_mat(rows, columns);
  }
  arma::sp_mat matrix(true, arma::umat(places_.data(), 2, values_.size()), arma::vec(values_), rows,
                      columns);
  matrix.remove_zeros();
  return matrix;
}

Texts label_names(const arma::mat& classes) {
  require_label_count(classes.n_elem);
  Texts names;
  names.reserve(classes.n_elem);
  for (const double label : classes) {
    if (std::abs(label) > 0x1p53) {
      reject("the label or id ", label, " has more digits than a number keeps; save them as text");
    }
    if (std::isnan(label)) {
      names.emplace_back("?");
    } else {
      names.push_back(label == std::floor(label) ? std::to_string(static_cast<std::int64_t>(label))
                                                 : format_number(label));
    }
  }
  return names;
}

Datasets one_dataset(Dataset data) {
  Datasets one;
  one.push_back(std::move(data));
  return one;
}

}  // namespace gramsmith::detail

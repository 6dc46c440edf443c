#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <armadillo>

// Sparse matrices are made here in place and on all threads. Armadillo's sums and transposes take
// three times the memory of their result, and cannot be interrupted.
namespace gramsmith::detail {

struct ColumnEntry {
  arma::uword row;
  double value;
};

/// Adds the entries of a column to an empty list, by ascending row.
using ListColumn = std::function<void(arma::uword column, std::vector<ColumnEntry>& entries)>;

/// Calls `list` twice for each column, from several threads, as the long step `name`. Zeros are
/// dropped.
arma::sp_mat sparse_by_columns(std::string_view name, arma::SizeMat size, const ListColumn& list);

/// Writes a column's entries in these ascending rows, which are zero where none is stored.
inline void gather_column(const arma::sp_mat& matrix, arma::uword column,
                          std::span<const arma::uword> rows, double* values) {
  const arma::uword end = matrix.col_ptrs[column + 1];
  arma::uword next = matrix.col_ptrs[column];
  for (std::size_t k = 0; k < rows.size(); ++k) {
    while (next < end && matrix.row_indices[next] < rows[k]) {
      ++next;
    }
    values[k] = next < end && matrix.row_indices[next] == rows[k] ? matrix.values[next] : 0.0;
  }
}

arma::vec sums_of_rows(const arma::sp_mat& matrix);

/// a·A + b·B
arma::sp_mat weighted_sum(double a, const arma::sp_mat& one, double b, const arma::sp_mat& other);

/// (A + Aᵀ) / 2
arma::sp_mat symmetric_part(const arma::sp_mat& square);

}  // namespace gramsmith::detail

#pragma once

#include <numeric>

#include <armadillo>

namespace gramsmith::detail {

/// 0, 1, …, `count` − 1, which may be none.
inline arma::uvec indices_below(arma::uword count) {
  arma::uvec indices(count, arma::fill::none);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Column j has `weights[j]` in row `rows[j]`, of `n` rows.
inline arma::sp_mat one_entry_a_column(const arma::uvec& rows, const arma::vec& weights,
                                       arma::uword n) {
  return {rows, indices_below(rows.n_elem + 1), weights, n, rows.n_elem};
}

/// Those columns of the n × n identity. A product with it picks them from a sparse matrix.
inline arma::sp_mat identity_columns(const arma::uvec& columns, arma::uword n) {
  return one_entry_a_column(columns, arma::ones(columns.n_elem), n);
}

}  // namespace gramsmith::detail

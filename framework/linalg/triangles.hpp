#pragma once

#include <algorithm>

#include <armadillo>

namespace gramsmith::detail {

/// Calls `visit(i, j)` for all i ≥ j, tile by tile, so that entry (j, i) is in the cache too.
template <class Visit>
void for_each_pair(arma::uword n, const Visit& visit) {
  constexpr arma::uword tile = 32;
  for (arma::uword left = 0; left < n; left += tile) {
    for (arma::uword top = left; top < n; top += tile) {
      const arma::uword bottom = std::min(top + tile, n);
      for (arma::uword j = left; j < std::min(left + tile, n); ++j) {
        for (arma::uword i = std::max(top, j); i < bottom; ++i) {
          visit(i, j);
        }
      }
    }
  }
}

inline bool exactly_symmetric(const arma::mat& matrix) {
  bool exact = true;
  for_each_pair(matrix.n_rows,
                [&](arma::uword i, arma::uword j) { exact &= matrix.at(i, j) == matrix.at(j, i); });
  return exact;
}

/// Fills all of `to`, which may be `from`, with the lower triangle of `from`.
inline void mirror_lower(const arma::mat& from, arma::mat& to) {
  to.set_size(arma::size(from));
  for_each_pair(from.n_rows,
                [&](arma::uword i, arma::uword j) { to.at(j, i) = to.at(i, j) = from.at(i, j); });
}

}  // namespace gramsmith::detail

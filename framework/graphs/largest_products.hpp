#pragma once

#include <functional>
#include <span>

#include <armadillo>

namespace gramsmith::detail {

struct RowProduct {
  double value;
  arma::uword row;
};

/// Shows, for each row i of B ≥ 0 in turn, the `count` largest positive entries of BBᵀ in that row,
/// apart from the diagonal. They are exact, but few of the others are computed. Among equal entries
/// the choice is arbitrary.
void for_largest_products(
    const arma::mat& factor, arma::uword count,
    const std::function<void(arma::uword row, std::span<const RowProduct> largest)>& visit);

}  // namespace gramsmith::detail

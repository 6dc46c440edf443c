#pragma once

#include <memory>

#include <armadillo>

namespace gramsmith::detail {

/// The X of a product ZX, with its decomposition U diag(`values`) Vᵀ. No value is zero.
struct RightFactor {
  arma::mat matrix;
  arma::mat u;
  arma::vec values;
  arma::mat v;
};

std::shared_ptr<const RightFactor> factor_of_points(arma::mat points);

/// Of some X with XXᵀ = `gram`. It has at least one column. Refuses a matrix that is not PSD.
std::shared_ptr<const RightFactor> factor_of_gram(const arma::mat& gram);

}  // namespace gramsmith::detail

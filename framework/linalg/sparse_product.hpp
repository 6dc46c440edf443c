#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <armadillo>

namespace gramsmith::detail {

/// A symmetric matrix, known only by its products with blocks of columns.
using BlockProduct = std::function<arma::mat(const arma::mat& block)>;

/// `symmetric` times a few columns, on the BLAS's threads. The result does not depend on their
/// number, nor on `order`: a list of all nodes that keeps neighbours close, for the cache.
arma::mat symmetric_times(const arma::sp_mat& symmetric, const arma::mat& block,
                          std::span<const std::uint32_t> order = {});

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// `symmetric` times a few columns, on the BLAS's threads. The result does not depend on their
/// number.
arma::mat symmetric_times(const arma::sp_mat& symmetric, const arma::mat& block);

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// The projection onto an ℓ1 ball: moves every value towards zero by the least amount after which
/// their absolute sum is at most `radius`.
void shrink_to_sum(arma::mat& values, double radius);

}  // namespace gramsmith::detail

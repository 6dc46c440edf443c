#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// The k clusters that agree best with several clusterings, which are the columns of `runs` and
/// each use all k numbers. It is k-means on their indicators, started from each of them.
arma::uvec consensus(const arma::umat& runs, arma::uword k);

}  // namespace gramsmith::detail

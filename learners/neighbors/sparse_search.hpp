#pragma once

#include <armadillo>

#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

/// Gives `take` about `count` candidates for each point, among which it is itself. The search is
/// approximate: of the terms of a point's inner products with all others, it adds up only the
/// largest, and measures the points that then seem nearest. In text, most of the terms come from
/// common words, which weigh little. Returns the recall.
double find_sparse_candidates(const arma::sp_mat& points, arma::uword count,
                              const TakeCandidates& take, SearchEffort effort = {});

}  // namespace gramsmith::detail

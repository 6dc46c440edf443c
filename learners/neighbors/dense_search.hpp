#pragma once

#include <armadillo>

#include <gramsmith/learners/neighbors/candidates.hpp>

namespace gramsmith::detail {

/// Gives `take` the candidates of each query once, as `Shortlist` defines them. If they are many
/// and Faiss is linked, it looks only in some cells of an `InvertedFile`. The candidates do not
/// depend on the number of threads. `queries` may be `points`. Both are finite, and lie around the
/// origin.
Recall find_candidates(const arma::mat& points, const arma::mat& queries, arma::uword count,
                       const TakeCandidates& take, SearchEffort effort = {});

}  // namespace gramsmith::detail

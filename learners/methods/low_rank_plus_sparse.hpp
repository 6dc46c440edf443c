#pragma once

#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/l1_distance.hpp>
#include <gramsmith/solvers/terms/trace_norm.hpp>

// Candès, Li, Ma and Wright, "Robust Principal Component Analysis?", Journal of the ACM, 2011.
namespace gramsmith {

/// min ‖G‖_* + λ‖A − G‖₁.  G is the part of the input A that has a low rank, and A − G is sparse.
using LowRankPlusSparse = SplittingALM<Sum<TraceNorm, Scaled<L1Distance>>>;

}  // namespace gramsmith

#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

// The primal-dual iteration of Chambolle and Pock, on a low-rank factor of X and the sparse
// multiplier Z of the entrywise sets. Π projects on the spectral sets. With the whole objective in
// that step and no relaxation, no n × n matrix is ever needed:
//
//     X ← Π((W + Z + β ΔZ + ρX) / (1 + ρ))
//     Z ← Z + σ (clamp(X − Z/σ) − X)
namespace gramsmith::detail {

/// For a plan that `allows_factored`. Returns null if the bounds rule it out. The first step gives
/// up if it foresees a rank above `most_rank`. `task` must outlive it.
std::unique_ptr<Iteration> make_primal_dual(const Task& task, arma::uword most_rank);

}  // namespace gramsmith::detail

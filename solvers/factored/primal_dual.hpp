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
///
/// A positive `shift` adds 2·shift·Σ G_ij to the objective, and needs sets that keep G nonnegative.
/// W − shift·11ᵀ then takes the place of W in the steps, and is never formed.
std::unique_ptr<Iteration> make_primal_dual(const Task& task, arma::uword most_rank, double shift);

}  // namespace gramsmith::detail

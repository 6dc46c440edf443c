#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

// ADMM on dense matrices, which solves every plan. For each block's copy X and multiplier L, with h
// the plan's `block_share`:
//
//     X ← argmin over the block of  h f(X) + ⟨L, X⟩ + (ρ/2)‖X − G‖²
//     L ← L + early·ρ (X − G)
//     G ← argmin over the graph step's sets of  (1 − h) f(G) + Σ (ρ'/2)‖G − X − L/ρ'‖²
//     L ← L + late·ρ' (X − G)
//
// A single projection is the step with ρ = 0.
namespace gramsmith::detail {

/// The most n × n matrices that it holds at once, beside the input.
double dense_matrices(const Problem& problem);

/// Starts from the clamped input with zero multipliers, or from `warm`. `task` must outlive it.
std::unique_ptr<Iteration> make_admm(const Task& task, const ResultData* warm);

}  // namespace gramsmith::detail

#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

// The algorithms for a directed graph Z. `task` must outlive each of them.
namespace gramsmith::detail {

/// The n × n matrices that they hold at their peak, unless they keep to a list of entries.
double directed_matrices(const Problem& problem);

/// For a plan with independent rows: one prox of the graph step, with an infinite step.
std::unique_ptr<Iteration> make_independent_rows(const Task& task, const ResultData* start);

/// For (q/2)‖Z‖² + ⟨C, Z⟩ + (c/2)‖ZX‖² + ⟨B, ZX⟩. The inverse of q + cXXᵀ is diagonal in the
/// singular vectors of X, and a fixed diagonal adds one multiplier to each row. Returns nothing
/// for any other bounds.
std::unique_ptr<Iteration> make_closed_form(const Task& task, const ResultData* start);

/// For any sum Σ f_b(A_b Z), where each block's f_b has a prox. A step is
///
///     X_b ← prox of f_b / ρ_b at A_b Z + L_b / ρ_b
///     Z   ← argmin Σ ρ_b ‖A_b Z − X_b + L_b / ρ_b‖²
///     L_b ← L_b + ρ_b (A_b Z − X_b)
///
/// which is reflected, and drawn towards the last restart by Halpern's weights. The answer is the
/// first block's X.
std::unique_ptr<Iteration> make_directed_admm(const Task& task, const ResultData* start);

}  // namespace gramsmith::detail

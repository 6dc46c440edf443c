#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>
#include <gramsmith/solvers/driver/task.hpp>

// Minimises ⟨C, G⟩ over the PSD matrices with a fixed diagonal, as in max-cut. Scaled to a unit
// diagonal, G = VᵀV for columns v_i of length 1 and of about √(2n) entries, which is enough for an
// optimum (Barvinok; Pataki). Each v_i in turn becomes the best for the others,
//
//     v_i ← −g / ‖g‖,  where g = Σ C_ij v_j over j ≠ i,
//
// and goes a little beyond. This is the mixing method (Wang, Chang and Kolter, 2017) with momentum.
// With y_i = Σ C_ij ⟨v_i, v_j⟩, the optimum is at least Σ y_i + n·λ_min(C − diag(y)).
namespace gramsmith::detail {

/// Returns nothing unless the sets are PSD and a fixed, positive diagonal. `task` must outlive it.
std::unique_ptr<Iteration> make_low_rank(const Task& task, const ResultData* warm);

}  // namespace gramsmith::detail

#pragma once

#include <memory>

#include <gramsmith/solvers/driver/iteration.hpp>

// Newton's method on the dual, for the nearest matrix to W in convex spectral sets with a few
// entries pinned. Π projects on the spectral sets, and Y is zero off the pinned entries:
//
//     X = Π(W + Y)
//     Y ← Y − t J⁻¹ (X − the pinned values)      J is Π's Jacobian there, and t a step length
//
// The graph is X with its pinned entries put right.
namespace gramsmith::detail {

/// For a plan that `allows_newton`. Returns null if the bounds do more than pin a few entries in
/// each row, or pin too few for it to pay. `task` must outlive it.
std::unique_ptr<Iteration> make_newton(const Task& task);

}  // namespace gramsmith::detail

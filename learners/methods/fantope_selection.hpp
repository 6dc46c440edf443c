#pragma once

#include <gramsmith/projections/fantope.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/linear.hpp>
#include <gramsmith/solvers/terms/norm1.hpp>

// Vu, Cho, Lei and Rohe, "Fantope Projection and Selection: A Near-Optimal Convex Relaxation of
// Sparse PCA", NIPS 2013.
namespace gramsmith {

/// min −⟨S, G⟩ + λ‖G‖₁  subject to  0 ⪯ G ⪯ I,  tr G = k.  The input S is a covariance.
using FantopeSelection = SplittingALM<Sum<Linear, Norm1>, Fantope>;

}  // namespace gramsmith

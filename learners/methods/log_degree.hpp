#pragma once

#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/degree_barrier.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

// Kalofolias, "How to Learn a Graph from Smooth Signals", AISTATS 2016.
namespace gramsmith {

/// min ⟨D, G⟩ − α Σ log (G1)_i + β‖G‖²  subject to  G ≥ 0,  G_ii = 0.  The input D holds squared
/// distances.
using LogDegree = SplittingALM<Sum<Cost, DegreeBarrier, SquaredNorm>, Nonnegative, ZeroDiagonal>;

}  // namespace gramsmith

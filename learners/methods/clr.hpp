#pragma once

#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/input_edges.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/row_stochastic.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Nie, Wang, Jordan and Huang, "The Constrained Laplacian Rank Algorithm for Graph-Based
// Clustering", AAAI 2016.
namespace gramsmith {

/// min ‖Z − A‖²  subject to  Z ≥ 0,  Z1 = 1,  on the edges of A.
using NearestWalk = SplittingALM<Frobenius, Directed, Nonnegative, RowStochastic, InputEdges>;

/// The same with exactly k components. A is usually a `transition_matrix`.
using CLR = Alternating<NearestWalk, Components>;

}  // namespace gramsmith

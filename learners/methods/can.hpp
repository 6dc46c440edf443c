#pragma once

#include <tuple>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/nearest.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/row_stochastic.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

// Nie, Wang and Huang, "Clustering and Projected Clustering with Adaptive Neighbors", KDD 2014.
namespace gramsmith {

struct CANDefaults {
  static auto defaults_for(const auto& squares) {
    return std::tuple(SquaredNorm{detail::can_gamma(squares, Nearest::default_count)});
  }
};

/// min ⟨D, Z⟩ + γ‖Z‖²  subject to  Z ≥ 0,  Z1 = 1,  among each point's nearest.  The input D holds
/// squared distances.
using AdaptiveNeighbors = SplittingALM<Sum<Cost, SquaredNorm>, Directed, Nonnegative, RowStochastic,
                                       Nearest, CANDefaults>;

/// The same with exactly k components.
using CAN = Alternating<AdaptiveNeighbors, Components>;

}  // namespace gramsmith

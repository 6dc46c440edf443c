#pragma once

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

// Sizes that an objective or a set does not declare, found by calling its prox or its projection.
namespace gramsmith::detail {

/// The input, with zeros where the objective does not look at it.
arma::mat heeded_input(const AnyObjective& objective, const arma::mat& input);

/// ‖ρ (G − prox(G))‖ for the step 1/ρ, which is the objective's gradient near the symmetric G. The
/// part that row sums absorb is left out.
double objective_slope(const Problem& problem, const arma::mat& input, const arma::mat& graph,
                       double penalty);

/// No feasible graph has a smaller norm: the distance from zero to the farthest set.
double least_feasible_norm(const Problem& problem, arma::uword n);

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

// Sizes that an objective does not declare, found by calling its prox.
namespace gramsmith::detail {

/// The input, with zeros where the objective does not look at it.
arma::mat relevant_input(const AnyObjective& objective, const arma::mat& input);

/// ‖ρ (G − prox(G))‖ for the step 1/ρ, which is the objective's gradient near the symmetric G. The
/// part that row sums absorb is left out.
double objective_slope(const Problem& problem, const arma::mat& input, const arma::mat& graph,
                       double penalty);

}  // namespace gramsmith::detail

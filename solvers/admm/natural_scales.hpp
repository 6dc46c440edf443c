#pragma once

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// Rough sizes at the solution, which change with the units of the data as the true ones do.
struct NaturalScales {
  /// Of the graph, in the Frobenius norm.
  double length;
  /// Of the objective's gradient.
  double force;
};

/// From a few calls of each part's prox and value, with no iteration.
NaturalScales natural_scales(const Problem& problem, const arma::mat& input);

}  // namespace gramsmith::detail

#pragma once

#include <limits>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// Norms that no feasible graph exceeds, where the sets show one.
struct Reach {
  double frobenius = std::numeric_limits<double>::infinity();
  double trace_norm = std::numeric_limits<double>::infinity();
  /// Of the absolute sum of any one row.
  double row = std::numeric_limits<double>::infinity();
  /// Not bounds, but the sizes of the graph and of the gradients at the solution.
  double length = 1.0;
  double force = 0.0;
};

/// From the bounds on the entries, the diagonal and the row sums.
Reach reach_of_entries(const Problem& problem, arma::uword n);

/// The same for the Frobenius norm, from the spectral sets too. `scale` is about that of a graph.
double feasible_norm_limit(const Problem& problem, arma::uword n, double scale);

}  // namespace gramsmith::detail

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/solvers/bounds/reach.hpp>

// A lower bound on a sum of convex functions h_i, from their proxes and values alone. For any
// slopes Y_i that add up to zero,
//
//     min Σ h_i(G)  ≥  Σ min (h_i(X) − ⟨Y_i, X⟩).
//
// All parts but one keep their subgradients, and that one takes what is left. Where this lies just
// outside the slopes that it can have, scaling the others by a factor near 1 brings it inside.
namespace gramsmith::detail {

/// A convex function h of a matrix or a column, whose sets count as 0 or ∞.
struct ConvexFunction {
  /// Returns false if it failed.
  std::function<bool(arma::mat&, double step)> prox;
  /// At a result of the prox.
  std::function<double(const arma::mat&)> value;
};

/// Whether a function takes the entries of its argument, or the eigenvalues.
enum class Space : unsigned char { entries, spectrum };

/// A number that h(x) − ⟨slope, x⟩ does not go below at any feasible graph, or −∞. The search
/// starts at `near`. For an image, `reach` has the image's sizes and no bounds.
double least_value(const ConvexFunction& function, const arma::mat& slope, arma::mat near,
                   Space space, const Reach& reach);

/// One function of the model, with a subgradient near the solution.
struct DualPart {
  /// The subgradient as a symmetric matrix, less `fixed_slope`.
  std::function<arma::mat()> slope;
  /// The `least_value` for that times a factor.
  std::function<double(double factor)> least_when_scaled;
  /// The `least_value` for any symmetric slope, if the function is one of the graph itself.
  std::function<double(const arma::mat& slope)> least_at{};
  /// The gradient of its linear terms, which no factor scales. It may be empty.
  arma::mat fixed_slope{};
};

/// The best bound on the optimum that it finds, if any. It stops at one that is `enough`. The
/// factors tried differ from 1 by `least_change` up to `most_change`.
std::optional<double> dual_bound(const std::vector<DualPart>& parts, double enough,
                                 double least_change, double most_change);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/solvers/factored/sparse_part.hpp>

namespace gramsmith::detail {

/// A problem's input and entry bounds, cut into the components that the optimum does not link.
struct FactoredLayout {
  /// The parts hold every value over this power of two, which keeps them in a float's range.
  double unit = 1.0;
  /// Over the unit. The first is the usual one: most entries have it, and it holds zero.
  std::vector<Interval> intervals;
  /// What is taken from every entry of the input, in its own unit.
  double shift = 0.0;
  ComponentMap components;
  std::vector<SparsePart> parts;
  /// The input's entries between components, all of which the bounds hold at zero.
  arma::sp_mat between;
};

/// Returns nothing if some entry has no room, or if no interval around zero bounds most entries.
/// With row sums everything is one component.
std::optional<FactoredLayout> lay_out(const Problem& problem, const arma::sp_mat& input,
                                      double shift);

}  // namespace gramsmith::detail

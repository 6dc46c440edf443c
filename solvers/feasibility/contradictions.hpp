#pragma once

#include <optional>
#include <string>

#include <armadillo>

#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// Sets that have no graph in common.
struct Conflict {
  Members members;
  /// Empty, or the entry or row that shows it.
  std::string reason{};
};

/// Finds a conflict that one entry or one row shows, with no iteration.
std::optional<Conflict> find_contradiction(const Problem& problem, EntryBounds& bounds,
                                           arma::uword n);

/// No feasible graph has a smaller norm: the distance from zero to the farthest set.
double least_feasible_norm(const Problem& problem, arma::uword n);

}  // namespace gramsmith::detail

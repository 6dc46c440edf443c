#pragma once

#include <cstddef>
#include <functional>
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
  /// The names of terms' domains that may have a part in it, but are not among the sets.
  std::string domains{};
};

/// Of the sets that leave entry (i, j) no value.
Conflict conflict_at_entry(const Members& entrywise, arma::uword i, arma::uword j,
                           const std::function<Interval(std::size_t member)>& bounds_of);

/// Between the sets on a row's sum, or between one of them and the `reach` of its entries. `within`
/// gives the reach in some of the entrywise sets.
std::optional<Conflict> conflict_at_row(const Problem& problem, const Members& sums,
                                        const Members& entrywise, arma::uword row, Interval reach,
                                        const std::function<Interval(const Members&)>& within);

/// Finds a conflict that one entry or one row shows, with no iteration.
std::optional<Conflict> find_contradiction(const Problem& problem, EntryBounds& bounds,
                                           arma::uword n);

/// No feasible graph has a smaller norm: the distance from zero to the farthest set.
double least_feasible_norm(const Problem& problem, arma::uword n);

struct ConflictEffort {
  /// Steps to take even where the blocks are so large that they cost as much as the solver's own.
  std::size_t least_steps = 0;
  std::optional<double> memory{};
  std::function<bool()> out_of_time;
};

/// Finds a conflict between convex spectral sets and the entries that other sets force, by a search
/// on the `ForcedBlocks` alone. It has no objective and no n × n array.
std::optional<Conflict> search_forced_blocks(const Problem& problem, arma::uword n,
                                             const ConflictEffort& effort);

}  // namespace gramsmith::detail

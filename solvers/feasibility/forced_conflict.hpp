#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include <armadillo>

#include <gramsmith/solvers/feasibility/contradictions.hpp>

namespace gramsmith::detail {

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

#pragma once

#include <functional>
#include <optional>

#include <gramsmith/solvers/driver/iteration.hpp>

namespace gramsmith::detail {

/// Is called when a run stalls, with the number of its iterations.
using ConflictSearch = std::function<std::optional<Conflict>(std::size_t iterations)>;

/// Steps an algorithm until it reaches a verdict or a limit. Returns nothing if it gave up.
/// `progress` carries the count and the bound from one algorithm to the next.
std::optional<ResultData> drive(Iteration& iteration, const Task& task, Progress& progress,
                                const ConflictSearch& search);

/// A conflict between spectral sets and the entries that other sets force. The search is brief
/// before a solve, and longer the more `iterations` that has spent.
std::optional<Conflict> find_forced_conflict(const Task& task, std::size_t iterations);

/// Sets the status, and names the sets.
void mark_infeasible(const Problem& problem, const Conflict& conflict, ResultData& result);

}  // namespace gramsmith::detail

#pragma once

#include <optional>

#include <gramsmith/solvers/alm.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>

namespace gramsmith::detail {

/// After an iteration that ended as `result` did, a conflict that is not yet named. It drops one
/// set after another, for as long as the rest are still proven infeasible.
std::optional<Conflict> find_conflict(const Problem& problem, const CheckedInput& input,
                                      const Options& options, const ResultData& result);

/// A conflict between spectral sets and the entries that other sets force. The search is brief
/// before a solve, and longer the more `iterations` that has spent.
std::optional<Conflict> find_forced_conflict(const Problem& problem, const CheckedInput& input,
                                             const Options& options, std::size_t iterations);

/// The result for a conflict that was found before any storage was taken. Its graph is zero.
ResultData unstarted_result(const Problem& problem, const CheckedInput& input,
                            const Options& options, const Conflict& conflict);

/// Marks the result infeasible, and names the sets.
void blame(const Problem& problem, const Conflict& conflict, ResultData& result);

}  // namespace gramsmith::detail

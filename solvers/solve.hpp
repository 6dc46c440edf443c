#pragma once

#include <functional>
#include <optional>

#include <gramsmith/solvers/driver/task.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>

// The part of SplittingALM that depends on no type, compiled once.
namespace gramsmith::detail {

/// Whether the plan and the options allow factored storage, whatever the input.
inline bool may_factor(const Problem& problem, const Options& options) {
  return problem.plan.on_factor ||
         (problem.plan.allows_factored && options.storage != Storage::dense);
}

/// The n × n matrices that a solve holds at its peak, if its storage is dense.
double solver_matrices(const Problem& problem);

/// Refuses a problem that its storage cannot hold. Its parts need not be bound yet.
void require_room(const Problem& problem, const CheckedInput& input, const Options& options);

/// The iteration alone. It names a conflict only if an entry, a row or the forced entries show it.
ResultData iterate(const Task& task);

/// What a stalled run asks: the forced entries and, unless the objective is the squared distance,
/// a solve of the sets alone.
std::function<std::optional<Conflict>(std::size_t iterations)> conflict_search(const Task& task);

/// Looks for a conflict that `result` suggests but does not name. It drops one set after another,
/// for as long as the rest are still proven infeasible.
void name_conflict(const Task& task, ResultData& result);

/// Both in turn.
Result solve_problem(const Task& task);

}  // namespace gramsmith::detail

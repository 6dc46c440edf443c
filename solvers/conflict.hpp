#pragma once

#include <optional>

#include <gramsmith/solvers/driver/task.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>

namespace gramsmith::detail {

/// After an iteration that ended as `result` did, a conflict that is not yet named. It drops one
/// set after another, for as long as the rest are still proven infeasible.
std::optional<Conflict> find_conflict(const Task& task, const ResultData& result);

}  // namespace gramsmith::detail

#pragma once

#include <functional>

#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

/// Solves a task whose plan is `nearest` as the plain ‖G − W′‖², by calling `solve` on that. The
/// observer, the stop rule and the result see the task's own objective. Where W′ is a sparse
/// matrix less a constant, the factored iteration is tried first, and needs no W′.
ResultData solve_as_nearest(const Task& task, const std::function<ResultData(const Task&)>& solve);

}  // namespace gramsmith::detail

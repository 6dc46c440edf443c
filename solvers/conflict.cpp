#include <algorithm>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {
namespace {

/// Feasibility does not depend on the objective, so this asks for the nearest graph.
bool proven_infeasible(const Problem& problem, const Members& members, const CheckedInput& input,
                       const Options& options) {
  if (input.seconds() >= options.time_limit) {
    return false;
  }
  const Frobenius distance;
  Problem nearest{outline_objective<Frobenius>()};
  bind_objective(nearest.objective, distance, input.matrix());
  for (const std::size_t member : members) {
    nearest.sets.push_back(problem.sets[member]);
  }
  nearest.replan(true);
  return iterate({nearest, {}, input, options}).status == Status::infeasible;
}

}  // namespace

void name_conflict(const Task& task, ResultData& result) {
  const Problem& problem = task.problem;
  const Options& options = task.options;
  // Nonconvex sets give no certificate, but the convex ones among them may.
  const bool stuck = result.status == Status::iteration_limit && !problem.convex_sets();
  if (!result.conflict.empty() || (result.status != Status::infeasible && !stuck)) {
    return;
  }
  // The observer is shown the solve's last iteration again, so that it can still end the search.
  bool stopped = false;
  const Observer observer = [&](const Progress& /*of_trial*/) {
    stopped = stopped || (options.observer && options.observer(result.last) == Control::stop);
    return stopped ? Control::stop : Control::proceed;
  };
  const Options trial{
      .tolerance = options.tolerance,
      .max_iterations = std::min(options.max_iterations, 200 + (2 * result.last.iteration)),
      .time_limit = options.time_limit,
      .observer = observer,
      .eigensolver = options.eigensolver,
      .storage = Storage::dense};
  Members needed = problem.all();
  std::erase_if(needed, [&](std::size_t member) { return !problem.sets[member].convex; });
  if (stuck && !proven_infeasible(problem, needed, task.input, trial)) {
    return;
  }
  // The multipliers of the sets in conflict grow without bound, so the others are tried first.
  Members suspects = needed;
  std::ranges::stable_sort(
      suspects, {}, [&](std::size_t member) { return result.constraints[member].multiplier_norm; });
  for (const std::size_t suspect : suspects) {
    Members others = needed;
    std::erase(others, suspect);
    if (!stopped && !others.empty() && proven_infeasible(problem, others, task.input, trial)) {
      needed = others;
    }
  }
  mark_infeasible(problem, {needed}, result);
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <iterator>

#include <gramsmith/framework/model/erase.hpp>
#include <gramsmith/solvers/domains.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/solve.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith::detail {
namespace {

/// Feasibility does not depend on the objective, so this asks for the nearest graph: to the input
/// if that was the question, and else to zero, whose scale cannot be wrong.
Status status_of_sets(const Task& task, const Members& members, const Options& options) {
  if (task.input.seconds() >= options.time_limit) {
    return Status::time_limit;
  }
  const Problem& problem = task.problem;
  Problem nearest{{{erase_term(Frobenius{}, task.input.matrix())}}};
  for (const std::size_t member : members) {
    nearest.sets.push_back(problem.sets[member]);
  }
  std::ranges::move(block_domains(problem.objective, task.input.matrix()),
                    std::back_inserter(nearest.sets));
  nearest.directed = nearest.objective.terms.front().directed;
  nearest.replan(true);
  if (problem.objective.squared_distance()) {
    return iterate({nearest, {}, task.input, options}).status;
  }
  const arma::mat zeros(arma::size(task.input.matrix().dense()));
  return iterate({nearest, {}, task.input.replaced_by(zeros), options}).status;
}

Members convex_members(const Problem& problem) {
  Members convex = problem.all();
  std::erase_if(convex, [&](std::size_t member) { return !problem.sets[member].convex; });
  return convex;
}

Options options_of_trial(const Options& options, std::size_t iterations) {
  return {.tolerance = options.tolerance,
          .max_iterations = std::min(options.max_iterations, 200 + (2 * iterations)),
          .time_limit = options.time_limit,
          .eigensolver = options.eigensolver,
          .storage = Storage::dense};
}

/// Drops one suspect after another, for as long as the rest are still proven infeasible.
Conflict narrowed(const Task& task, const Members& suspects, const Options& trial,
                  const bool& stopped) {
  Members needed = convex_members(task.problem);
  for (const std::size_t suspect : suspects) {
    Members others = needed;
    std::erase(others, suspect);
    if (!stopped && !others.empty() && status_of_sets(task, others, trial) == Status::infeasible) {
      needed = others;
    }
  }
  const Problem domains{{}, block_domains(task.problem.objective, task.input.matrix())};
  return {needed, "", domains.names(domains.all())};
}

}  // namespace

ConflictSearch conflict_search(const Task& task) {
  return [&task, feasible = task.problem.objective.squared_distance()](
             std::size_t iterations) mutable -> std::optional<Conflict> {
    if (auto conflict = find_forced_conflict(task, iterations); conflict || feasible) {
      return conflict;
    }
    const Members convex = convex_members(task.problem);
    const Options trial = options_of_trial(task.options, iterations);
    const Status status = status_of_sets(task, convex, trial);
    feasible = status == Status::optimal;
    return status == Status::infeasible ? std::optional(narrowed(task, convex, trial, false))
                                        : std::nullopt;
  };
}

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
  Options trial = options_of_trial(options, result.last.iteration);
  trial.observer = observer;

  Members suspects = convex_members(problem);
  if (stuck && status_of_sets(task, suspects, trial) != Status::infeasible) {
    return;
  }
  // The multipliers of the sets in conflict grow without bound, so the others are tried first.
  std::ranges::stable_sort(
      suspects, {}, [&](std::size_t member) { return result.constraints[member].multiplier_norm; });
  mark_infeasible(problem, narrowed(task, suspects, trial, stopped), result);
}

}  // namespace gramsmith::detail

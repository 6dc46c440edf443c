#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/driver/driver.hpp>
#include <gramsmith/solvers/driver/repair_schedule.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>

namespace gramsmith::detail {
namespace {

/// The graph comes straight from the graph step's prox, but only within the tolerance of a block's.
void report_infinite_objective(const AnyObjective& objective, ResultData& result) {
  const std::string cause =
      concat("the objective ", objective.name(), " is not finite at the graph found");
  if (std::ranges::all_of(objective.terms, [](const AnyTerm& term) {
        return term.on_entries() || term.kind == TermKind::row_sums;
      })) {
    reject(cause, ": the sets may leave it only the edge of its domain");
  }
  result.warnings.push_back(cause + ", which lies at the edge of its domain");
}

class Driver {
 public:
  Driver(Iteration& iteration, const Task& task, Progress& progress, const ConflictSearch& search)
      : iteration_(iteration),
        search_(search),
        task_(task),
        options_(task.options),
        progress_(progress),
        repair_(task, iteration) {}

  std::optional<ResultData> run() {
    std::optional<Conflict> conflict = iteration_.contradiction();
    std::optional<Status> verdict;
    while (!conflict) {
      // A verdict that rests on an unproven step waits for one more, certified, step.
      const bool certify = verdict || progress_.iteration + 1 == options_.max_iterations;
      const StepOutcome outcome = iteration_.step(progress_, certify);
      if (outcome.gave_up) {
        return std::nullopt;
      }
      repair_.forecast(progress_);
      if (outcome.certified && accurate() && should_stop()) {
        repair_.prepare(progress_);
      }
      progress_.seconds = task_.input.seconds();
      const Control control = options_.observer ? options_.observer(progress_) : Control::proceed;
      verdict = judge(outcome);
      if (const auto end = verdict && outcome.certified
                               ? verdict
                               : reached_limit(progress_, control, options_)) {
        return finish(*end);
      }
      if (iteration_.monitor().stalled()) {
        conflict = search_(progress_.iteration);
      }
    }
    ResultData result = finish(Status::infeasible);
    mark_infeasible(task_.problem, *conflict, result);
    return result;
  }

 private:
  [[nodiscard]] bool accurate() const { return progress_.error_estimate <= options_.tolerance; }

  [[nodiscard]] bool should_stop() const {
    return task_.policies.should_stop(progress_, options_.tolerance);
  }

  [[nodiscard]] std::optional<Status> judge(const StepOutcome& outcome) const {
    if (should_stop() || (outcome.direct && accurate())) {
      return accurate() && task_.problem.convex() ? Status::optimal : Status::stationary;
    }
    return outcome.infeasible ? std::optional(Status::infeasible) : std::nullopt;
  }

  ResultData finish(Status status) {
    const Monitor& monitor = iteration_.monitor();
    ResultData result;
    result.status = status;
    result.directed = task_.problem.directed;
    result.algorithm = iteration_.algorithm();
    result.last = progress_;
    if (const auto& warning = task_.input.warning()) {
      result.warnings.push_back(*warning);
    }
    const bool vanished = status == Status::optimal && monitor.vanished(options_.tolerance);
    if (status == Status::infeasible || vanished) {
      iteration_.finish(vanished, {}, result);
    } else {
      repair_.finish(progress_, result);
    }

    const double idle = monitor.idle_multiplier(
        std::min(progress_.error_estimate, options_.tolerance), progress_.penalty);
    const double scale = result.graph.is_empty()
                             ? monitor.scale()
                             : monitor.scale_at(arma::norm(result.graph, "fro"));
    for (SetReport& report : result.constraints) {
      report.violation /= scale;
      report.active = report.multiplier_norm > idle;
    }
    if (vanished && (result.graph.is_empty() || result.graph.is_zero())) {
      result.warnings.emplace_back("the answer is trivial: the best graph is the zero matrix");
    }
    if (status == Status::optimal && !std::isfinite(result.last.objective)) {
      report_infinite_objective(task_.problem.objective, result);
    }
    return result;
  }

  Iteration& iteration_;
  const ConflictSearch& search_;
  const Task& task_;
  const Options& options_;
  Progress& progress_;
  RepairSchedule repair_;
};

}  // namespace

std::optional<ResultData> drive(Iteration& iteration, const Task& task, Progress& progress,
                                const ConflictSearch& search) {
  return Driver(iteration, task, progress, search).run();
}

std::optional<Conflict> find_forced_conflict(const Task& task, std::size_t iterations) {
  if (task.problem.directed) {
    return std::nullopt;
  }
  return search_forced_blocks(task.problem, task.input.matrix().size(),
                              {iterations / 2, task.options.memory_limit,
                               [&] { return task.input.seconds() >= task.options.time_limit; }});
}

void mark_infeasible(const Problem& problem, const Conflict& conflict, ResultData& result) {
  result.status = Status::infeasible;
  for (const std::size_t member : conflict.members) {
    result.conflict.push_back(problem.sets[member].name);
    result.constraints[member].active = true;
  }
  const std::string sets = problem.names(conflict.members);
  const std::string within = sets.empty() || conflict.domains.empty() ? "" : " within ";
  result.warnings.push_back("no graph satisfies " + sets + within + conflict.domains +
                            (conflict.reason.empty() ? "" : ": " + conflict.reason));
}

}  // namespace gramsmith::detail

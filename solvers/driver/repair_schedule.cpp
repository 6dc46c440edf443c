#include <algorithm>
#include <cmath>

#include <gramsmith/solvers/driver/repair_schedule.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {
namespace {

/// On neighbour graphs with known optima the move is nearly at right angles to the iterate's own
/// error, so one of half the tolerance adds an eighth to it.
constexpr double move_factor = 2.0;
/// A repair that is planned in vain costs several iterations, so its forecast errs on the high
/// side.
constexpr double repair_caution = 1.1;
/// The margin above the floor takes up to this, however accurate the iterate.
constexpr double least_counted_error = 1e-10;
/// A primal residual that further iterations cannot shrink.
constexpr double settled_residual = 1e-13;

/// How long a run that was first within its tolerance at `iteration` may wait for a small repair.
std::size_t repair_deadline(std::size_t iteration) { return (10 * iteration) + 200; }

}  // namespace

RepairSchedule::RepairSchedule(const Task& task, Iteration& iteration)
    : problem_(task.problem),
      input_(task.input),
      tolerance_(task.options.tolerance),
      iteration_(iteration),
      monitor_(iteration.monitor()),
      planner_(problem_, input_.matrix().size(), task.options) {}

void RepairSchedule::forecast(Progress& progress) const {
  if (progress.iteration < deadline_) {
    progress.error_estimate =
        std::max(progress.error_estimate, error_per_residual_ * progress.primal_residual);
  }
}

void RepairSchedule::prepare(Progress& progress) {
  deadline_ = std::min(deadline_, repair_deadline(progress.iteration));
  plan(progress);
  if (!repair_) {
    return;
  }
  const double objective = objective_after(*repair_, progress);
  const double error = error_of(*repair_, objective, progress);
  if (error <= tolerance_) {
    progress.objective = objective;
  } else if (progress.iteration >= deadline_ || progress.primal_residual < settled_residual) {
    repair_.reset();
    return;
  }
  progress.error_estimate = std::max(progress.error_estimate, error);
  error_per_residual_ = repair_caution * error / std::max(progress.primal_residual, 1e-16);
}

void RepairSchedule::finish(const Progress& progress, ResultData& result) {
  if (last_iteration_ != progress.iteration) {
    plan(progress);
  }
  const double allowed = std::max({tolerance_, progress.error_estimate, least_counted_error});
  if (!repair_ || repair_->move > allowed * monitor_.scale()) {
    iteration_.finish(false, {}, result);
    return;
  }
  iteration_.finish(false, *repair_, result);
  // Without the whole spectrum a violation is only a bound, but these are known.
  for (const std::size_t member : problem_.of_kind(problem_.all(), SetKind::spectral)) {
    const AnySet& set = problem_.sets[member];
    if (set.implies_psd && holds_psd_cone(set, result.points(), monitor_.scale())) {
      result.constraints[member].violation = 0.0;
    }
  }
}

void RepairSchedule::plan(const Progress& progress) {
  last_iteration_ = progress.iteration;
  // One projection and a factor are exact already, and a vanished graph is rounded instead. A
  // directed graph has no eigenvalues to raise.
  const bool exact = problem_.directed || problem_.plan.single_projection ||
                     problem_.plan.on_factor || monitor_.vanished(tolerance_);
  repair_ = exact ? std::nullopt
                  : planner_.plan([this](std::size_t member) { return iteration_.draft(member); },
                                  monitor_.scale());
}

// Factored storage shows the objective of its spectral iterate until the end.
double RepairSchedule::objective_after(const Repair& repair, const Progress& progress) const {
  if (planner_.draft().graph == nullptr) {
    return progress.objective;
  }
  arma::mat graph = *planner_.draft().graph;
  repair.apply(graph);
  return problem_.objective.value(graph, input_.matrix().dense());
}

double RepairSchedule::error_of(const Repair& repair, double objective,
                                const Progress& progress) const {
  double error = std::max(move_factor * repair.move / monitor_.scale(), repair.trace_error);
  if (std::isfinite(progress.objective)) {
    error =
        std::max(error, iteration_.error_of_objective(objective - progress.objective, progress));
  }
  return error > least_counted_error ? error : 0.0;
}

}  // namespace gramsmith::detail

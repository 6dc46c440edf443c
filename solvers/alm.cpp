#include <algorithm>
#include <cmath>
#include <tuple>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>
#include <gramsmith/solvers/alm.hpp>
#include <gramsmith/solvers/conflict.hpp>
#include <gramsmith/solvers/driver/backend.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/driver/repair_schedule.hpp>
#include <gramsmith/solvers/storage.hpp>

namespace gramsmith::detail {
namespace {

double checked_penalty(double penalty) {
  if (std::isnan(penalty) || penalty <= 0.0) {
    reject("the penalty schedule must give positive numbers, but gave ", penalty);
  }
  // A geometric schedule would overflow long before the iteration limit.
  return std::clamp(penalty, 1e-30, 1e30);
}

/// One run of the iteration on one plan.
class Run {
 public:
  /// `progress` carries the count and the bound of an abandoned run.
  Run(const Problem& problem, const Policies& policies, const CheckedInput& input,
      const Options& options, Progress& progress, std::unique_ptr<Backend> backend)
      : problem_(problem),
        policies_(policies),
        input_(input),
        options_(options),
        progress_(progress),
        backend_(std::move(backend)),
        monitor_(problem, *backend_, input.norm()),
        repair_(problem, *backend_, monitor_, input, options) {}

  /// Returns nothing if the back end, or the inner iteration of a fused block, gave up.
  std::optional<ResultData> solve() {
    const ResultData* warm = options_.warm_start != nullptr && !problem_.single_projection()
                                 ? &data_of(*options_.warm_start)
                                 : nullptr;
    double penalty = first_penalty(warm);
    backend_->start(penalty, warm);
    if (const auto contradiction = backend_->contradiction()) {
      return finish_infeasible(*contradiction);
    }
    Accuracy accuracy = problem_.single_projection() ? Accuracy{options_.tolerance / 4, true}
                                                     : Accuracy{0.1, false};
    while (true) {
      const Step step = next_step(penalty);
      accuracy.certify = accuracy.certify || progress_.iteration + 1 == options_.max_iterations;
      const Projections projections = backend_->project_blocks(step, accuracy);
      const Norms norms = projections.failed ? Norms{.failed = true} : backend_->update_graph(step);
      if (norms.failed) {
        return std::nullopt;
      }
      const Control control = record(step, projections, norms);
      // A verdict that rests on an unproven projection waits for one more, certified, iteration.
      const std::optional<Status> verdict = judge(step);
      if (verdict && projections.certified) {
        return finish(*verdict);
      }
      if (const auto limit = reached_limit(control)) {
        return finish(*limit);
      }
      if (const auto conflict =
              monitor_.stalled()
                  ? find_forced_conflict(problem_, input_, options_, progress_.iteration)
                  : std::nullopt) {
        return finish_infeasible(*conflict);
      }
      accuracy = {projection_error(step),
                  verdict || (norms.factored && monitor_.foresees(progress_, options_.tolerance))};
      penalty = step.next_penalty;
    }
  }

 private:
  [[nodiscard]] double first_penalty(const ResultData* warm) const {
    if (problem_.single_projection()) {
      return 0.0;
    }
    const double initial =
        checked_penalty(policies_.initial_penalty * problem_.objective.curvature.typical);
    // A fully grown penalty would move too slowly to a changed optimum.
    return warm == nullptr ? initial : std::max(initial, std::sqrt(initial * warm->last.penalty));
  }

  [[nodiscard]] Step next_step(double penalty) const {
    // A graph at rest away from its blocks may be infeasible. The normals cancel to a certificate
    // only in a step without relaxation or a change of penalty, so the certified step that must
    // confirm one is such a step too.
    if (monitor_.looks_infeasible() ||
        (progress_.iteration % 5 == 4 && progress_.step < 0.01 * progress_.primal_residual)) {
      return {penalty, penalty, 0.0, 1.0};
    }
    double next =
        penalty == 0.0 ? policies_.initial_penalty : policies_.next_penalty(penalty, progress_);
    if (monitor_.objective_delays_certificate()) {
      next = std::max(next, 2 * penalty);
    } else if (monitor_.runs_outward()) {
      next = std::min(next, penalty / 2);
    }
    return {penalty, checked_penalty(next), policies_.multiplier_steps.before,
            policies_.multiplier_steps.after};
  }

  /// An error well below the iteration's own movement does not slow it down.
  [[nodiscard]] double projection_error(const Step& step) const {
    const double affordable = std::max(progress_.step, options_.tolerance / step.next_penalty);
    return std::min(0.5 * affordable, 0.1);
  }

  Control record(const Step& step, const Projections& projections, const Norms& norms) {
    if (!std::isfinite(norms.primal + norms.dual + norms.graph)) {
      reject("the iteration reached values that are not finite: check the objective's prox and ",
             "the size of the sets' parameters");
    }
    monitor_.record(step, projections, norms, progress_);
    if (!problem_.objective.squared_distance && monitor_.looks_unbounded()) {
      reject("the objective ", problem_.objective.name, " has no minimum in these sets: the graph ",
             "grows without end, so add a set that bounds it");
    }
    const AnyObjective& objective = problem_.objective;
    const bool flat = !objective.squared_distance && objective.curvature.least == 0.0;
    const bool decides = flat && progress_.error_estimate <= options_.tolerance;
    if (decides ||
        (!objective.squared_distance && (policies_.read_objective || options_.observer))) {
      progress_.objective = backend_->objective();
    }
    if (decides) {
      monitor_.add_objective_error(progress_);
    }
    if (projections.certified && progress_.error_estimate <= options_.tolerance &&
        policies_.should_stop(progress_, options_.tolerance)) {
      repair_.prepare(progress_);
    }
    progress_.seconds = input_.seconds();
    return options_.observer ? options_.observer(progress_) : Control::proceed;
  }

  [[nodiscard]] std::optional<Status> judge(const Step& step) const {
    const bool accurate = progress_.error_estimate <= options_.tolerance;
    if (policies_.should_stop(progress_, options_.tolerance) || (step.penalty == 0.0 && accurate)) {
      return accurate && problem_.convex() ? Status::optimal : Status::stationary;
    }
    return monitor_.looks_infeasible() ? std::optional(Status::infeasible) : std::nullopt;
  }

  [[nodiscard]] std::optional<Status> reached_limit(Control control) const {
    if (control == Control::stop) {
      return Status::interrupted;
    }
    if (progress_.iteration >= options_.max_iterations) {
      return Status::iteration_limit;
    }
    return progress_.seconds >= options_.time_limit ? std::optional(Status::time_limit)
                                                    : std::nullopt;
  }

  ResultData finish_infeasible(const Conflict& conflict) {
    ResultData result = finish(Status::infeasible);
    blame(problem_, conflict, result);
    return result;
  }

  ResultData finish(Status status) {
    ResultData result;
    const bool vanished = status == Status::optimal && monitor_.vanished(options_.tolerance);
    if (status == Status::infeasible || vanished) {
      backend_->finish(vanished, {}, result);
    } else {
      repair_.finish(progress_, result);
    }
    const double idle =
        monitor_.idle_multiplier(std::min(progress_.error_estimate, options_.tolerance));
    const double scale =
        result.factored ? monitor_.scale() : monitor_.scale_at(arma::norm(result.graph, "fro"));
    for (SetReport& report : result.constraints) {
      report.violation /= scale;
      report.active = report.multiplier_norm > idle;
    }
    if (const auto& warning = input_.warning()) {
      result.warnings.push_back(*warning);
    }
    if (vanished && (result.factored || result.graph.is_zero())) {
      result.warnings.emplace_back("the answer is trivial: the best graph is the zero matrix");
    }
    if (status == Status::iteration_limit && monitor_.input_dwarfs_graph()) {
      result.warnings.emplace_back(
          "the input is over 10,000 times as large as the graph, which slows the iteration: "
          "rescale it");
    }
    result.status = status;
    const double objective = result.factored
                                 ? result.last.objective
                                 : problem_.objective.value(result.graph, input_.matrix().dense());
    result.last = progress_;
    result.last.objective = objective;
    if (status == Status::optimal && !std::isfinite(result.last.objective)) {
      report_infinite_objective(result);
    }
    return result;
  }

  /// The graph comes straight from an entrywise prox, but only within the tolerance of a matrix
  /// one.
  void report_infinite_objective(ResultData& result) const {
    const std::string cause =
        concat("the objective ", problem_.objective.name, " is not finite at the graph found");
    if (problem_.objective.entrywise) {
      reject(cause,
             ": the sets may rule out every graph where it is; give it a `domain` to find out");
    }
    result.warnings.push_back(cause + ", which lies at the edge of its domain");
  }

  const Problem& problem_;
  const Policies& policies_;
  const CheckedInput& input_;
  const Options& options_;
  Progress& progress_;
  std::unique_ptr<Backend> backend_;
  Monitor monitor_;
  RepairSchedule repair_;
};

}  // namespace

void check_options(const Options& options) {
  if (!std::isfinite(options.tolerance) || options.tolerance <= 0.0) {
    reject("the tolerance must be a positive number, but is ", options.tolerance);
  }
  if (options.max_iterations == 0) {
    reject("the iteration limit must be at least 1");
  }
  if (std::isnan(options.time_limit) || options.time_limit < 0.0) {
    reject("the time limit must be zero or more, but is ", options.time_limit);
  }
  checked_radius(options.memory_limit.value_or(0.0), "the memory limit");
}

CheckedInput::CheckedInput(const InputMatrix& input, const Options& options) : matrix_(input) {
  input.show([](const auto& matrix) { require_square(matrix, "the input matrix"); });
  check_options(options);
  if (options.warm_start != nullptr && data_of(*options.warm_start).points() != input.size()) {
    reject("the warm start has ", data_of(*options.warm_start).points(), " points and the input ",
           input.size());
  }
  warning_ = matrix_.symmetrize();
  norm_ = matrix_.show([](const auto& matrix) -> double { return arma::norm(matrix, "fro"); });
  if (norm_ > 1e100 || (norm_ > 0.0 && norm_ < 1e-100)) {
    reject("the input matrix has norm ", norm_, "; rescale it to lie between 1e-100 and 1e100");
  }
}

Policies default_policies(const Problem& problem) {
  if (!problem.convex()) {
    return erase_policies(RisingPenalty{}, ToleranceStop{});
  }
  return problem.block_share() > 0.0 ? erase_policies(LinearPenalty{}, ToleranceStop{})
                                     : erase_policies(BalancedPenalty{}, ToleranceStop{});
}

ResultData iterate(const Problem& problem, const Policies& policies, const CheckedInput& input,
                   const Options& options) {
  if (const auto conflict = find_forced_conflict(problem, input, options, 0)) {
    return unstarted_result(problem, input, options, *conflict);
  }
  Progress progress;
  const auto run_dense = [&](const Problem& planned, const Policies& chosen) {
    return Run(planned, chosen, input, options, progress,
               make_dense_backend(planned, input.matrix().dense(), options, chosen.usual_schedule))
        .solve();
  };
  std::optional<ResultData> result;
  if (auto backend = factored_backend_for(problem, policies, input, options)) {
    // A dense result has no basis to resume from.
    Options own = options;
    if (own.warm_start != nullptr && !data_of(*own.warm_start).factored_state) {
      own.warm_start = nullptr;
    }
    result =
        Run(problem, factored_policies(policies), input, own, progress, std::move(backend)).solve();
  }
  if (!result) {
    require_dense_storage(problem, input, options);
    result = run_dense(problem, policies);
  }
  if (!result) {
    // Sets that conflict inside a fused block have no projection. Apart, they give a certificate.
    Problem apart = problem;
    apart.plan(false);
    Policies balanced = default_policies(apart);
    balanced.should_stop = policies.should_stop;
    balanced.read_objective = policies.read_objective;
    result = run_dense(apart, balanced);
  }
  if (!result) {
    throw std::logic_error("an unfused block has no inner iteration to fail");
  }
  return std::move(*result);
}

Result run_alm(const Problem& problem, const Policies& policies, const CheckedInput& input,
               const Options& options) {
  ResultData result = iterate(problem, policies, input, options);
  if (const auto conflict = find_conflict(problem, input, options, result)) {
    blame(problem, *conflict, result);
  }
  if (!problem.sets.empty() && problem.sets.back().is_domain) {
    result.constraints.pop_back();
  }
  // Whoever gives a dense matrix will want one back, and the time should count it.
  if (!input.matrix().given_sparse()) {
    std::ignore = result.dense_graph();
  }
  result.last.seconds = input.seconds();
  return Result(std::move(result));
}

}  // namespace gramsmith::detail

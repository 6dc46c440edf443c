#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/admm/iterates.hpp>

namespace gramsmith::detail {
namespace {

/// Under acceleration plain steps shrink faster than the error does, so a leap counts this many
/// times, and fades by this factor with each step.
constexpr double leap_weight = 3.0;
constexpr double leap_fading = 0.85;
/// An error of this share of the iteration's own movement does not slow it down.
constexpr double projection_error_share = 0.5;
constexpr double most_projection_error = 0.1;
/// A graph whose step is under this share of the primal residual is at rest away from its blocks.
/// It is then tested for a conflict once in so many steps.
constexpr double resting_step = 0.01;
constexpr std::size_t conflict_test_period = 5;
/// In multiples of the first graph's norm: where the graph is far out, and where it has no end.
constexpr double far_out = 10.0;
constexpr double unbounded = 1e12;
/// A step that adds this share of its length to the norm points straight outward.
constexpr double outward_share = 0.9;

constexpr double least_positive = std::numeric_limits<double>::min();

AnyPenalty default_schedule(const Problem& problem) {
  if (!problem.convex()) {
    return AnyPenalty(RisingPenalty{});
  }
  return problem.plan.block_share() > 0.0 ? AnyPenalty(LinearPenalty{})
                                          : AnyPenalty(BalancedPenalty{});
}

class Admm final : public Iteration {
 public:
  Admm(const Task& task, const ResultData* warm)
      : task_(task),
        problem_(task.problem),
        objective_(problem_.objective),
        schedule_(task.policies.penalty.value_or(default_schedule(problem_))),
        least_curvature_(objective_.squared_distance ? distance_curvature
                                                     : objective_.curvature.least),
        iterates_(task),
        // The optimum of another objective need not grow with the input.
        monitor_(iterates_.input_norm(),
                 objective_.squared_distance ? iterates_.input_norm()
                                             : std::min(iterates_.input_norm(), 1.0),
                 [this] { return least_feasible_norm(problem_, task_.input.matrix().size()); }) {
    if (problem_.plan.single_projection) {
      projection_error_ = task.options.tolerance / 4;
      iterates_.start(0.0, nullptr);
    } else {
      penalty_ =
          schedule_.first(objective_.curvature.typical, warm != nullptr ? &warm->last : nullptr);
      iterates_.start(penalty_, warm);
    }
  }

  StepOutcome step(Progress& progress, bool certify) override {
    const bool direct = problem_.plan.single_projection && monitor_.steps().empty();
    const Step step = coefficients(direct, progress);
    leap_ = std::max(leap_fading * leap_, iterates_.accelerate(step));
    const ProjectionOutcome blocks =
        iterates_.project_blocks(step, {projection_error_, certify || direct});
    const Norms norms = blocks.failed ? Norms{.failed = true} : iterates_.update_graph(step);
    if (norms.failed) {
      return {.gave_up = true};
    }

    progress.penalty = step.penalty;
    progress.rank = blocks.rank;
    watch_growth(norms);
    monitor_.set_graph_norm(norms.graph);
    monitor_.record({norms.primal, norms.dual, norms.step, blocks.dual_error}, dual_scale(norms),
                    progress);
    estimate_error(direct, progress);
    record_objective(norms, progress);
    read_normals(norms, blocks.certified, progress);

    penalty_ = step.next_penalty;
    projection_error_ = std::min(
        projection_error_share * std::max(progress.step, task_.options.tolerance / penalty_),
        most_projection_error);
    return {.certified = blocks.certified, .infeasible = looks_infeasible_, .direct = direct};
  }

  [[nodiscard]] Algorithm algorithm() const override {
    return problem_.plan.single_projection ? Algorithm::projection : Algorithm::admm;
  }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }
  std::optional<Conflict> contradiction() override { return iterates_.contradiction(); }
  Draft draft(std::size_t member) override { return iterates_.draft(member); }

  /// Without curvature the optimum may not be unique, and the objective is what users compare.
  [[nodiscard]] double error_of_objective(double change, const Progress& last) const override {
    return flat() ? change / std::max(std::abs(last.objective), least_objective_) : 0.0;
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    iterates_.finish(vanished, repair, result);
    result.last.objective = objective_.value(result.graph, task_.input.matrix().dense());
  }

 private:
  [[nodiscard]] bool flat() const { return least_curvature_ == 0.0; }

  [[nodiscard]] Step coefficients(bool direct, const Progress& last) const {
    const auto [early, late] = schedule_.multiplier_steps();
    if (direct) {
      return {0.0, schedule_.first(1.0, nullptr), early, late};
    }
    // The normals cancel to a certificate only in a step without relaxation or a change of
    // penalty, so the certified step that must confirm one is such a step too.
    if (looks_infeasible_ || ((last.iteration + 1) % conflict_test_period == 0 &&
                              last.step < resting_step * last.primal_residual)) {
      return {penalty_, penalty_, 0.0, 1.0};
    }
    double next = schedule_.next(penalty_, last);
    if (objective_delays_certificate_) {
      next = std::max(next, 2 * penalty_);
    } else if (runs_outward_) {
      next = std::min(next, penalty_ / 2);
    }
    return {penalty_, checked_penalty(next), early, late};
  }

  void watch_growth(const Norms& norms) {
    if (monitor_.steps().empty()) {
      first_norm_ = std::max({norms.graph, monitor_.input_norm(), 1.0});
    }
    runs_outward_ = flat() && norms.graph > far_out * first_norm_ &&
                    norms.graph - monitor_.graph_norm() > outward_share * norms.step;
    if (!objective_.squared_distance && std::isfinite(norms.graph) &&
        norms.graph > unbounded * first_norm_) {
      reject("the objective ", objective_.name, " has no minimum in these sets: the graph ",
             "grows without end, so add a set that bounds it");
    }
  }

  /// A stationarity error moves the optimum by at most itself over the curvature. Where none is
  /// known, it is compared with the forces at work. The multipliers alone would not do: a penalty
  /// that is large beside the objective inflates them.
  double dual_scale(const Norms& norms) {
    if (least_curvature_ > 0.0) {
      return least_curvature_ * monitor_.scale();
    }
    largest_multiplier_ = std::max({largest_multiplier_, norms.multiplier, norms.dual});
    if (std::has_single_bit(monitor_.steps().size() + 1)) {
      largest_slope_ = std::max(
          largest_slope_,
          objective_slope(problem_, task_.input.matrix().dense(), iterates_.graph(), penalty_));
    }
    return std::max({std::min(largest_multiplier_, largest_slope_),
                     1e-6 * std::min(objective_.curvature.typical, penalty_) * monitor_.scale(),
                     least_positive});
  }

  void estimate_error(bool direct, Progress& progress) const {
    // A projection of the input itself is not one step of many. And without convexity small
    // residuals are all that can be promised.
    const double pace = std::max(progress.step, leap_weight * leap_ / monitor_.scale());
    const double still_to_move =
        direct || !problem_.convex() ? 0.0 : pace * monitor_.remaining_steps();
    progress.error_estimate =
        std::max({error_per_primal_residual * progress.primal_residual,
                  error_per_dual_residual * progress.dual_residual, still_to_move});
  }

  /// Any but the Frobenius objective can cost as much as a step, so it is found only if needed.
  void record_objective(const Norms& norms, Progress& progress) {
    const bool decides = flat() && progress.error_estimate <= task_.options.tolerance;
    if (objective_.squared_distance) {
      progress.objective = norms.distance_to_input * norms.distance_to_input;
    } else if (decides || task_.policies.penalty || task_.policies.stop || task_.options.observer) {
      progress.objective = objective_.value(iterates_.graph(), task_.input.matrix().dense());
    }
    least_objective_ = std::max(0.01 * norms.multiplier * monitor_.scale(), least_positive);
    if (decides) {
      progress.error_estimate = std::max(
          progress.error_estimate, error_of_objective(norms.multiplier * norms.primal, progress));
    }
  }

  /// The normals of convex sets bound the optimum, or show that there is no feasible graph.
  void read_normals(const Norms& norms, bool certified, Progress& progress) {
    if (!problem_.convex_sets()) {
      return;
    }
    const Normals normals{norms.normal, norms.normal_on_input, norms.support,
                          norms.multiplier + (penalty_ * monitor_.scale())};
    looks_infeasible_ = monitor_.looks_infeasible(normals);
    objective_delays_certificate_ =
        monitor_.excludes(normals, far_out) && norms.dual < norms.normal / 2;
    if (objective_.squared_distance) {
      record_bound(normals.lower_bound(), certified, progress);
    }
  }

  const Task& task_;
  const Problem& problem_;
  const AnyObjective& objective_;
  AnyPenalty schedule_;
  double least_curvature_;
  DenseIterates iterates_;
  Monitor monitor_;
  double penalty_ = 0.0;
  double projection_error_ = most_projection_error;
  /// How far acceleration has lately moved the graph between steps.
  double leap_ = 0.0;
  double first_norm_ = 0.0;
  double largest_multiplier_ = 0.0;
  double largest_slope_ = 0.0;
  /// An objective nearer zero than this is not what its error is relative to.
  double least_objective_ = 0.0;
  bool looks_infeasible_ = false;
  /// A proof of a conflict is well under way, and the objective's pull is what holds it back.
  bool objective_delays_certificate_ = false;
  /// The objective pulls the graph straight outward. Longer steps then find the sets' boundary
  /// sooner, or show that there is none.
  bool runs_outward_ = false;
};

}  // namespace

std::unique_ptr<Iteration> make_admm(const Task& task, const ResultData* warm) {
  return std::make_unique<Admm>(task, warm);
}

}  // namespace gramsmith::detail

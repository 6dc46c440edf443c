#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/admm/admm.hpp>
#include <gramsmith/solvers/admm/gap_test.hpp>
#include <gramsmith/solvers/admm/growth_watch.hpp>
#include <gramsmith/solvers/admm/iterates.hpp>
#include <gramsmith/solvers/admm/natural_scales.hpp>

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

constexpr double least_positive = std::numeric_limits<double>::min();

/// A gradient this many times what the curvature gives over the graph's size makes the objective
/// linear for all purposes.
constexpr double dwarfing_force = 100.0;

/// With no block this is the proximal point method, whose steps are best made long. This is its
/// first penalty, beside the curvature.
constexpr double proximal_share = 1e-3;

/// Only a long solve repays the memory. One that its curvature guides is mostly short, and others
/// never are.
constexpr std::size_t steps_before_acceleration = 50;
constexpr std::size_t steps_before_early_acceleration = 5;

bool declares_curvature(const AnyObjective& objective) {
  return objective.terms.size() == 1 && objective.terms.front().declares_curvature;
}

/// A term that says how it curves is believed in a warm start, where probing it would take long.
NaturalScales scales_for(const Task& task, bool warm) {
  const AnyObjective& objective = task.problem.objective;
  if (task.problem.plan.single_projection ||
      (warm && declares_curvature(objective) && !objective.on_entries())) {
    return {task.input.norm(), objective.curvature().typical * task.input.norm()};
  }
  return natural_scales(task.problem, task.input.matrix().dense());
}

class Admm final : public Iteration {
 public:
  Admm(const Task& task, const ResultData* warm)
      : task_(task),
        problem_(task.problem),
        objective_(problem_.objective),
        squared_distance_(objective_.squared_distance()),
        curvature_(objective_.curvature()),
        scales_(scales_for(task, warm != nullptr)),
        flat_(curvature_.least == 0.0 ||
              (!problem_.plan.blocks.empty() &&
               scales_.force > dwarfing_force * std::max(curvature_.least, curvature_.typical) *
                                   scales_.length)),
        schedule_(task.policies.penalty.value_or(default_schedule())),
        by_travel_(!task.policies.penalty && problem_.convex() && !problem_.plan.blocks.empty() &&
                   (flat_ || !declares_curvature(objective_))),
        iterates_(task),
        monitor_(flat_ ? std::min(iterates_.input_norm(), scales_.length) : iterates_.input_norm(),
                 squared_distance_ && !flat_ ? iterates_.input_norm() : scales_.length,
                 [this] { return least_feasible_norm(problem_, task_.input.matrix().size()); }) {
    if (problem_.convex() && !squared_distance_ && task.options.find_bound) {
      gap_test_.emplace(task, iterates_, monitor_);
    }
    if (problem_.plan.single_projection) {
      projection_error_ = task.options.tolerance / 4;
      iterates_.start(0.0, nullptr, arma::datum::inf);
    } else {
      penalty_ = schedule_.first(unit_of_penalty(), warm != nullptr ? &warm->last : nullptr);
      iterates_.start(penalty_, warm, flat_ ? scales_.length : arma::datum::inf);
    }
  }

  StepOutcome step(Progress& progress, bool certify) override {
    const bool direct = problem_.plan.single_projection && monitor_.steps().empty();
    const Step step = coefficients(direct, progress);
    leap_ = std::max(leap_fading * leap_, iterates_.accelerate(step, first_accelerated_step()));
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
    dual_scale_ = dual_scale(norms, blocks.force);
    monitor_.record({norms.primal, norms.dual, norms.step, blocks.dual_error}, dual_scale_,
                    progress);
    estimate_error(direct, progress);
    record_objective(norms, progress);
    read_normals(norms, blocks.certified, progress);
    if (gap_test_) {
      gap_test_->judge(flat_, {force_, scales_.force, dual_scale_}, progress);
    }

    penalty_ = step.next_penalty;
    projection_error_ = std::min(
        projection_error_share *
            std::max(progress.step, task_.options.tolerance *
                                        (squared_distance_ && !flat_ ? 1.0 / penalty_ : 0.1)),
        most_projection_error);
    return {.certified = blocks.certified, .infeasible = looks_infeasible_, .direct = direct};
  }

  [[nodiscard]] Algorithm algorithm() const override {
    return problem_.plan.single_projection ? Algorithm::projection : Algorithm::admm;
  }
  [[nodiscard]] const Monitor& monitor() const override { return monitor_; }
  std::optional<Conflict> contradiction() override { return iterates_.contradiction(); }
  Draft draft(std::size_t member) override { return iterates_.draft(member); }

  [[nodiscard]] double error_of_objective(double change, const Progress& last) const override {
    return gap_test_ ? gap_test_->error_after(change, last) : 0.0;
  }

  void finish(bool vanished, const Repair& repair, ResultData& result) override {
    if (gap_test_ && result.status != Status::infeasible && !monitor_.steps().empty()) {
      gap_test_->finish(result.last);
    }
    iterates_.finish(vanished, repair, result);
    result.last.objective = objective_.value(result.graph, task_.input.matrix().dense());
  }

 private:
  [[nodiscard]] AnyPenalty default_schedule() const {
    if (!problem_.convex()) {
      return AnyPenalty(RisingPenalty{});
    }
    return problem_.plan.block_share() > 0.0 && !flat_ ? AnyPenalty(LinearPenalty{})
                                                       : AnyPenalty(BalancedPenalty{});
  }

  [[nodiscard]] std::size_t first_accelerated_step() const {
    if (by_travel_) {
      return steps_before_early_acceleration;
    }
    return objective_.on_entries() ? steps_before_acceleration : task_.options.max_iterations;
  }

  /// What a schedule's first penalty is a multiple of.
  [[nodiscard]] double unit_of_penalty() const {
    if (!flat_ && problem_.plan.blocks.empty() && problem_.convex()) {
      return proximal_share * curvature_.least;
    }
    return declares_curvature(objective_) && (!flat_ || curvature_.least == 0.0)
               ? curvature_.typical
               : scales_.force / scales_.length;
  }

  Step coefficients(bool direct, const Progress& last) {
    const auto [early, late] = schedule_.multiplier_steps();
    if (direct) {
      return {0.0, schedule_.first(1.0, nullptr), early, late};
    }
    // The normals cancel to a certificate only in a step without relaxation or a change of
    // penalty, so the certified step that must confirm one is such a step too. The same
    // holds for the residual of a graph without end.
    if (looks_infeasible_ || growth_.out_of_range() ||
        ((last.iteration + 1) % conflict_test_period == 0 &&
         last.step < resting_step * last.primal_residual)) {
      return {penalty_, penalty_, 0.0, 1.0};
    }
    double next =
        by_travel_ ? iterates_.penalty_by_travel(penalty_, last) : schedule_.next(penalty_, last);
    if (objective_delays_certificate_) {
      next = std::max(next, 2 * penalty_);
    } else if (growth_.runs_outward() && !by_travel_) {
      next = std::min(next, penalty_ / 2);
    }
    return {penalty_, checked_penalty(next), early, late};
  }

  void watch_growth(const Norms& norms) {
    if (curvature_.least == 0.0) {
      growth_.observe(norms);
    }
    if (growth_.unbounded()) {
      throw UnboundedError(concat("the objective ", objective_.name(),
                                  " has no minimum in these sets: ",
                                  "the graph grows without end, so add a set that bounds it"));
    }
  }

  /// A stationarity error moves the optimum by at most itself over the curvature. Where none is
  /// known, it is compared with the forces at work. The multipliers alone would not do: a penalty
  /// that is large beside the objective inflates them.
  double dual_scale(const Norms& norms, double force_in_blocks) {
    force_ = norms.multiplier + norms.force + force_in_blocks;
    if (!flat_) {
      return curvature_.least * monitor_.scale();
    }
    largest_multiplier_ = std::max({largest_multiplier_, norms.multiplier, norms.dual});
    if (std::has_single_bit(monitor_.steps().size() + 1)) {
      largest_slope_ = std::max(largest_slope_, iterates_.entry_slope(penalty_));
    }
    return std::max({std::min(largest_multiplier_, largest_slope_), norms.force + force_in_blocks,
                     curvature_.least * monitor_.scale(),
                     1e-6 * std::min(unit_of_penalty(), penalty_) * monitor_.scale(),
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
    if (squared_distance_) {
      progress.objective = norms.distance_to_input * norms.distance_to_input;
    } else if (task_.policies.penalty || task_.policies.stop || task_.options.observer) {
      progress.objective = objective_.value(iterates_.graph(), task_.input.matrix().dense());
    }
  }

  /// No feasible graph has a larger norm.
  double norm_limit() {
    if (!norm_limit_) {
      norm_limit_ = feasible_norm_limit(problem_, task_.input.matrix().size(), monitor_.scale());
    }
    return *norm_limit_;
  }

  /// The normals of convex sets bound the optimum, or show that there is no feasible graph.
  void read_normals(const Norms& norms, bool certified, Progress& progress) {
    if (!problem_.convex_sets() || problem_.mixes_normals()) {
      return;
    }
    const Normals normals{norms.normal, norms.normal_on_input, norms.support,
                          norms.multiplier + (penalty_ * monitor_.scale())};
    looks_infeasible_ =
        monitor_.looks_infeasible(normals) ||
        (monitor_.excludes(normals, 1.0) && monitor_.excludes(normals, 1.0, norm_limit()));
    objective_delays_certificate_ =
        monitor_.excludes(normals, far_out) && norms.dual < norms.normal / 2;
    if (squared_distance_) {
      record_bound(normals.lower_bound(), certified, progress);
    }
  }

  const Task& task_;
  const Problem& problem_;
  const AnyObjective& objective_;
  bool squared_distance_;
  Curvature curvature_;
  NaturalScales scales_;
  /// Whether the curvature is too small to turn a residual into a distance.
  bool flat_;
  AnyPenalty schedule_;
  /// Whether `TravelPenalty` stands in for the schedule.
  bool by_travel_;
  DenseIterates iterates_;
  Monitor monitor_;
  GrowthWatch growth_{std::max(monitor_.input_norm(), scales_.length)};
  std::optional<GapTest> gap_test_;
  double penalty_ = 0.0;
  double projection_error_ = most_projection_error;
  /// How far acceleration has lately moved the graph between steps.
  double leap_ = 0.0;
  std::optional<double> norm_limit_;
  /// The size of the multipliers and of the terms' gradients.
  double force_ = 0.0;
  double dual_scale_ = 0.0;
  double largest_multiplier_ = 0.0;
  double largest_slope_ = 0.0;
  bool looks_infeasible_ = false;
  /// A proof of a conflict is well under way, and the objective's pull is what holds it back.
  bool objective_delays_certificate_ = false;
};

}  // namespace

std::unique_ptr<Iteration> make_admm(const Task& task, const ResultData* warm) {
  return std::make_unique<Admm>(task, warm);
}

}  // namespace gramsmith::detail

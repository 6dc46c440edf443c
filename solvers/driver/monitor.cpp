#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <gramsmith/solvers/driver/monitor.hpp>

namespace gramsmith::detail {
namespace {

constexpr double tiny = std::numeric_limits<double>::min();

// Calibrated on problems with known optima: see docs/method.md.
constexpr double dual_factor = 1.2;
constexpr double primal_factor = 6.0;
/// Under acceleration plain steps shrink faster than the error does.
constexpr double leap_factor = 3.0;
/// A repair that is planned in vain costs several iterations, so its forecast errs on the high
/// side.
constexpr double repair_caution = 1.1;
/// Where the sets meet, doubling a run of this length cuts the primal residual to less than this.
constexpr std::size_t least_stalled_run = 64;
constexpr double stalled_ratio = 0.7;

}  // namespace

Monitor::Monitor(const Problem& problem, Backend& backend, double input_norm)
    : backend_(backend),
      squared_distance_(problem.objective.squared_distance),
      convex_(problem.convex()),
      convex_sets_(problem.convex_sets()),
      curvature_(squared_distance_ ? Curvature{2.0, 2.0} : problem.objective.curvature),
      input_norm_(squared_distance_ ? input_norm : backend.heeded_input_norm()),
      // The optimum of another objective need not grow with the input.
      least_scale_(1e-6 * (squared_distance_ ? input_norm_ : std::min(input_norm_, 1.0))),
      graph_norm_(input_norm_),
      scale_(std::max(input_norm_, tiny)) {}

double Monitor::scale_at(double norm) const { return std::max({norm, least_scale_, tiny}); }

void Monitor::update_scales(const Norms& norms) {
  // A graph far smaller than the input is not "nearly zero" if the sets rule zero out.
  if (norms.graph < least_scale_ && !std::exchange(zero_tried_, true)) {
    const double least_norm = backend_.least_norm();
    least_scale_ = least_norm > 0.0 ? std::min(least_scale_, least_norm) : least_scale_;
  }
  graph_norm_ = norms.graph;
  scale_ = scale_at(norms.graph);
  if (steps_.empty()) {
    first_norm_ = std::max({norms.graph, input_norm_, 1.0});
  }
  // A stationarity error moves the optimum by at most itself over the curvature.
  if (curvature_.least > 0.0) {
    dual_scale_ = curvature_.least * scale_;
    return;
  }
  // Where none is known, it is compared with the forces at work. The multipliers alone would not
  // do: a penalty that is large beside the objective inflates them.
  largest_multiplier_ = std::max({largest_multiplier_, norms.multiplier, norms.dual});
  if (std::has_single_bit(steps_.size() + 1)) {
    largest_slope_ = std::max(largest_slope_, backend_.slope(penalty_));
  }
  dual_scale_ = std::max({std::min(largest_multiplier_, largest_slope_),
                          1e-6 * std::min(curvature_.typical, penalty_) * scale_, tiny});
}

void Monitor::record(const Step& step, const Projections& projections, const Norms& norms,
                     Progress& progress) {
  runs_outward_ = !steps_.empty() && curvature_.least == 0.0 && norms.graph > 10 * first_norm_ &&
                  norms.graph - graph_norm_ > 0.9 * norms.step;
  penalty_ = step.penalty;
  update_scales(norms);

  ++progress.iteration;
  progress.penalty = step.penalty;
  progress.rank = projections.rank;
  progress.primal_residual = norms.primal / scale_;
  const bool at_rest = norms.step <= 1e-15 * scale_;
  progress.dual_residual =
      std::hypot(at_rest ? 0.0 : norms.dual, projections.dual_error) / dual_scale_;
  progress.step = norms.step / scale_;
  steps_.push_back(progress.step);
  // A projection of the input itself, at ρ = 0, is not one step of many. And without convexity
  // small residuals are all that can be promised.
  const double pace = std::max(progress.step, leap_factor * norms.leap / scale_);
  const double still_to_move =
      step.penalty == 0.0 || !convex_ ? 0.0 : pace * remaining_steps(norms.factored);
  const double dual = progress.dual_residual;
  const double of_movement = norms.factored
                                 ? std::clamp(0.9 * still_to_move, 0.7 * dual, 1.6 * dual)
                                 : std::max(dual_factor * dual, still_to_move);
  const double of_repair = progress.iteration < repair_deadline_ ? repair_factor_ : 0.0;
  progress.error_estimate =
      std::max(std::max(primal_factor, of_repair) * progress.primal_residual, of_movement);
  stalled_ = false;
  if (std::has_single_bit(steps_.size())) {
    const double halfway = std::exchange(halfway_residual_, progress.primal_residual);
    stalled_ =
        steps_.size() >= least_stalled_run && progress.primal_residual > stalled_ratio * halfway;
  }

  // Where the sets only touch, the normals can cancel exactly and leave a support of rounding.
  const double rounding = 1e-10 * scale_ * (norms.multiplier + step.penalty * scale_);
  const auto excludes = [&](double radius) {
    return convex_sets_ && progress.primal_residual > 1e-9 &&
           -norms.support > rounding + (radius * norms.normal);
  };
  const double iterates = std::max(norms.graph, norms.primal);
  looks_infeasible_ = excludes(std::max(1e6 * iterates, 10 * input_norm_));
  objective_delays_certificate_ = excludes(10 * iterates) && norms.dual < norms.normal / 2;
  objective_error_ = norms.multiplier * norms.primal;
  least_objective_ = std::max(0.01 * norms.multiplier * scale_, tiny);
  if (squared_distance_) {
    progress.objective = norms.distance_to_input * norms.distance_to_input;
  }
  if (squared_distance_ && convex_sets_) {
    progress.dual_objective =
        !norms.factored ? norms.normal_on_input - (norms.normal * norms.normal / 4) - norms.support
                        : norms.bound;
    progress.lower_bound =
        std::max(progress.lower_bound.value_or(0.0),
                 projections.certified ? progress.dual_objective.value_or(0.0) : 0.0);
  }
}

bool Monitor::foresees(const Progress& progress, double tolerance) const {
  const double rate =
      steps_.size() < 2 ? 1.0 : steps_.back() / std::max(steps_[steps_.size() - 2], tiny);
  return rate < 0.85 && 1.05 * rate * progress.error_estimate <= tolerance;
}

double Monitor::relative_to_objective(double change, const Progress& progress) const {
  return change / std::max(std::abs(progress.objective), least_objective_);
}

void Monitor::add_objective_error(Progress& progress) const {
  progress.error_estimate =
      std::max(progress.error_estimate, relative_to_objective(objective_error_, progress));
}

void Monitor::add_repair_error(double error, std::size_t deadline, Progress& progress) {
  repair_deadline_ = deadline;
  progress.error_estimate = std::max(progress.error_estimate, error);
  repair_factor_ = repair_caution * error / std::max(progress.primal_residual, 1e-16);
}

// If the steps keep shrinking at their recent rate, the rest add up to this many of the last one.
// The factored iteration's steps shrink as a power of their count, and so leave a longer tail.
double Monitor::remaining_steps(bool as_power) const {
  const std::size_t count = steps_.size();
  const std::size_t window = count / 4;
  const auto most = static_cast<double>(count);
  const double shrinkage = std::log(steps_[count - 1 - window] / std::max(steps_.back(), tiny));
  if (as_power && window > 0) {
    const double power = shrinkage / std::log(most / static_cast<double>(count - window));
    return most / std::max(power - 1, 1.0);
  }
  return shrinkage > 0.0 ? std::min(static_cast<double>(window) / shrinkage, most) : most;
}

}  // namespace gramsmith::detail

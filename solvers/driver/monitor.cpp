#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>

namespace gramsmith::detail {
namespace {

constexpr double tiny = std::numeric_limits<double>::min();

/// Where the sets meet, doubling a run of this length cuts the primal residual to less than this.
constexpr std::size_t least_stalled_run = 64;
constexpr double stalled_ratio = 0.7;

void require_finite_norm(double norm) {
  if (!std::isfinite(norm)) {
    reject("the iteration reached values that are not finite: check the objective's prox and ",
           "the size of the sets' parameters");
  }
}

}  // namespace

Monitor::Monitor(double input_norm, double usual_norm, std::function<double()> least_feasible_norm)
    : input_norm_(input_norm),
      least_scale_(1e-6 * usual_norm),
      least_feasible_norm_(std::move(least_feasible_norm)),
      graph_norm_(input_norm) {}

double Monitor::scale_at(double norm) const { return std::max({norm, least_scale_, tiny}); }

void Monitor::set_graph_norm(double norm) {
  require_finite_norm(norm);
  graph_norm_ = norm;
  if (norm < least_scale_ && least_feasible_norm_) {
    const double least_norm = std::exchange(least_feasible_norm_, nullptr)();
    least_scale_ = least_norm > 0.0 ? std::min(least_scale_, least_norm) : least_scale_;
  }
}

void Monitor::record(const Residuals& residuals, double dual_scale, Progress& progress) {
  require_finite_norm(residuals.primal + residuals.dual);
  primal_ = residuals.primal;
  dual_scale_ = dual_scale;
  ++progress.iteration;
  progress.primal_residual = residuals.primal / scale();
  const bool at_rest = residuals.step <= 1e-15 * scale();
  progress.dual_residual =
      std::hypot(at_rest ? 0.0 : residuals.dual, residuals.inexact) / dual_scale;
  progress.step = residuals.step / scale();
  steps_.push_back(progress.step);

  stalled_ = false;
  if (std::has_single_bit(steps_.size())) {
    const double halfway = std::exchange(halfway_residual_, progress.primal_residual);
    stalled_ =
        steps_.size() >= least_stalled_run && progress.primal_residual > stalled_ratio * halfway;
  }
}

double Monitor::shrinkage(std::size_t window) const {
  return std::log(steps_[steps_.size() - 1 - window] / std::max(steps_.back(), tiny));
}

double Monitor::remaining_steps() const {
  const std::size_t window = steps_.size() / 4;
  const auto most = static_cast<double>(steps_.size());
  const double shrunk = shrinkage(window);
  return shrunk > 0.0 ? std::min(static_cast<double>(window) / shrunk, most) : most;
}

double Monitor::remaining_steps_by_power_law() const {
  const std::size_t window = steps_.size() / 4;
  if (window == 0) {
    return remaining_steps();
  }
  const auto count = static_cast<double>(steps_.size());
  const double power = shrinkage(window) / std::log(count / (count - static_cast<double>(window)));
  return count / std::max(power - 1, 1.0);
}

bool Monitor::excludes(const Normals& normals, double reach, double least_radius) const {
  // Where the sets only touch, the normals can cancel exactly and leave a support of rounding.
  const double rounding = 1e-10 * scale() * normals.size;
  const double radius = std::max(reach * std::max(graph_norm_, primal_), least_radius);
  return primal_ > 1e-9 * scale() && -normals.support > rounding + (radius * normals.norm);
}

double Monitor::idle_multiplier(double error, double penalty) const {
  return std::max(error / 10 * dual_scale_, 1e-12 * std::max(dual_scale_, penalty * scale()));
}

void record_bound(std::optional<double> bound, bool proven, Progress& progress) {
  progress.dual_objective = bound;
  if (proven) {
    progress.lower_bound = std::max(progress.lower_bound, bound);
  }
}

}  // namespace gramsmith::detail

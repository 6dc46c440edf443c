#pragma once

#include <vector>

#include <gramsmith/framework/base/progress.hpp>
#include <gramsmith/solvers/driver/backend.hpp>

namespace gramsmith::detail {

/// Turns each iteration's norms into relative residuals, an error estimate and certificates.
class Monitor {
 public:
  Monitor(const Problem& problem, Backend& backend, double input_norm);

  /// Fills in everything but the time and, unless it is the Frobenius one, the objective.
  void record(const Step& step, const Projections& projections, const Norms& norms,
              Progress& progress);

  /// Without curvature the optimum may not be unique, and the objective is what users compare. This
  /// raises the error estimate to cover it, once `progress` has its value.
  void add_objective_error(Progress& progress) const;

  /// Raises the error estimate to cover what repairing the graph would add to it. Until the
  /// iteration `deadline`, estimates expect that to shrink with the primal residual.
  void add_repair_error(double error, std::size_t deadline, Progress& progress);

  /// The relative error that a change of the objective stands for.
  [[nodiscard]] double relative_to_objective(double change, const Progress& progress) const;

  /// Whether the primal residual has hardly fallen over the second half of a long run. It is judged
  /// each time the run's length doubles.
  [[nodiscard]] bool stalled() const { return stalled_; }

  /// Whether the iteration converges fast, and at this rate its next step will meet `tolerance`.
  [[nodiscard]] bool foresees(const Progress& progress, double tolerance) const;

  /// What distances are relative to: ‖G‖, or 1e-6‖W‖ where that is larger and the sets allow zero.
  [[nodiscard]] double scale() const { return scale_; }

  /// The same for a graph of another norm.
  [[nodiscard]] double scale_at(double norm) const;

  /// Whether the graph is zero within `tolerance`.
  [[nodiscard]] bool vanished(double tolerance) const { return graph_norm_ <= tolerance * scale_; }

  /// Whether the normals show that no feasible point lies within a million times the norm of the
  /// iterates, or ten times the input's. Proven only if the projections were certified.
  [[nodiscard]] bool looks_infeasible() const { return looks_infeasible_; }

  /// Whether such a proof is well under way, and the objective's pull is what holds it back.
  [[nodiscard]] bool objective_delays_certificate() const { return objective_delays_certificate_; }

  /// A multiplier below this cannot be told from zero at this relative error.
  [[nodiscard]] double idle_multiplier(double error) const {
    return std::max(error / 10 * dual_scale_, 1e-12 * std::max(dual_scale_, penalty_ * scale_));
  }

  /// Whether the objective pulls the graph straight outward, far beyond the input. Longer steps
  /// then find the sets' boundary sooner, or show that there is none.
  [[nodiscard]] bool runs_outward() const { return runs_outward_; }

  /// Whether the graph has grown so far that the objective can have no minimum.
  [[nodiscard]] bool looks_unbounded() const { return graph_norm_ > 1e12 * first_norm_; }

  /// Whether the input is so much larger than the graph that rounding and the penalty suffer.
  [[nodiscard]] bool input_dwarfs_graph() const { return input_norm_ > 1e4 * graph_norm_; }

 private:
  void update_scales(const Norms& norms);
  [[nodiscard]] double remaining_steps(bool as_power) const;

  Backend& backend_;

  bool squared_distance_;
  bool convex_;
  bool convex_sets_;
  Curvature curvature_;
  double input_norm_;
  double least_scale_;
  double graph_norm_;
  double scale_;
  double first_norm_ = 0.0;
  double dual_scale_ = 0.0;
  double penalty_ = 0.0;
  double largest_multiplier_ = 0.0;
  double largest_slope_ = 0.0;
  double objective_error_ = 0.0;
  double least_objective_ = 0.0;
  double repair_factor_ = 0.0;
  std::size_t repair_deadline_ = 0;
  double halfway_residual_ = 0.0;
  bool stalled_ = false;
  bool zero_tried_ = false;
  bool runs_outward_ = false;
  bool looks_infeasible_ = false;
  bool objective_delays_certificate_ = false;
  std::vector<double> steps_;
};

}  // namespace gramsmith::detail

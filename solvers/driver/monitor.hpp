#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include <gramsmith/framework/base/progress.hpp>
#include <gramsmith/framework/model/curvature.hpp>

namespace gramsmith::detail {

// The distance to the optimum over each residual, fitted on problems with known optima.
inline constexpr double error_per_primal_residual = 6.0;
inline constexpr double error_per_dual_residual = 1.2;

/// The Frobenius norms of one step.
struct Residuals {
  double primal = 0.0;
  double dual = 0.0;
  double step = 0.0;
  /// The stationarity error that inexact projections add to `dual`.
  double inexact = 0.0;
};

/// What certificates need of the sets' normals Y_i at their iterates X_i. Y is their sum.
struct Normals {
  double norm = 0.0;      ///< ‖Y‖
  double on_input = 0.0;  ///< ⟨Y, W⟩
  double support = 0.0;   ///< Σ⟨Y_i, X_i⟩
  /// The size of the terms that make up a Y_i, which sets their rounding error.
  double size = 0.0;

  /// On ‖G − W‖² in convex sets.
  [[nodiscard]] double lower_bound() const { return on_input - (norm * norm / 4) - support; }
};

/// Makes an algorithm's norms relative, and remembers how its steps have shrunk.
class Monitor {
 public:
  /// A graph under a millionth of `usual_norm` counts as nearly zero, unless `least_feasible_norm`
  /// shows that the sets rule zero out.
  Monitor(double input_norm, double usual_norm, std::function<double()> least_feasible_norm);

  /// Comes first after each step.
  void set_graph_norm(double norm);

  /// Counts the step, and fills in its residuals. The dual one is relative to `dual_scale`.
  void record(const Residuals& residuals, double dual_scale, Progress& progress);

  /// The relative lengths of this run's steps.
  [[nodiscard]] const std::vector<double>& steps() const { return steps_; }

  /// If the steps keep shrinking at their recent rate, the rest add up to this many of the last.
  [[nodiscard]] double remaining_steps() const;

  /// The same if they shrink as a power of their count, which leaves a longer tail.
  [[nodiscard]] double remaining_steps_by_power_law() const;

  /// Whether the primal residual has hardly fallen over the second half of a long run. It is judged
  /// each time the run's length doubles.
  [[nodiscard]] bool stalled() const { return stalled_; }

  /// What distances are relative to: ‖G‖, or 1e-6‖W‖ where that is larger and the sets allow zero.
  [[nodiscard]] double scale() const { return scale_at(graph_norm_); }

  /// The same for a graph of another norm.
  [[nodiscard]] double scale_at(double norm) const;

  [[nodiscard]] double graph_norm() const { return graph_norm_; }
  [[nodiscard]] double input_norm() const { return input_norm_; }

  /// Whether the graph is zero within `tolerance`.
  [[nodiscard]] bool vanished(double tolerance) const { return graph_norm_ <= tolerance * scale(); }

  /// Whether the normals of convex sets show that no feasible graph lies within `reach` times the
  /// norm of the iterates, or within `least_radius`.
  [[nodiscard]] bool excludes(const Normals& normals, double reach,
                              double least_radius = 0.0) const;

  /// Whether they do so for a million times that norm, and for ten times the input's.
  [[nodiscard]] bool looks_infeasible(const Normals& normals) const {
    return excludes(normals, 1e6, 10 * input_norm_);
  }

  /// A multiplier below this cannot be told from zero at this relative error.
  [[nodiscard]] double idle_multiplier(double error, double penalty) const;

 private:
  /// The logarithm of how far the steps have shrunk over the last `window` of them.
  [[nodiscard]] double shrinkage(std::size_t window) const;

  double input_norm_;
  double least_scale_;
  /// Empty once it has been asked.
  std::function<double()> least_feasible_norm_;
  double graph_norm_;
  double primal_ = 0.0;
  double dual_scale_ = 0.0;
  double halfway_residual_ = 0.0;
  bool stalled_ = false;
  std::vector<double> steps_;
};

/// Records a step's bound on the optimum, which counts as the best so far only if it is `proven`.
void record_bound(std::optional<double> bound, bool proven, Progress& progress);

}  // namespace gramsmith::detail

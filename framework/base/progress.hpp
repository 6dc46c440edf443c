#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>

namespace gramsmith {

/// The state after one iteration, as observers and policies see it. Residuals are relative to ‖G‖.
struct Progress {
  /// From 1; 0 before the first iteration.
  std::size_t iteration = 0;
  double seconds = 0.0;
  double penalty = 0.0;
  /// The distance between the graph and the blocks' copies of it.
  double primal_residual = 0.0;
  /// The error in the stationarity condition, from ρ‖ΔG‖.
  double dual_residual = 0.0;
  /// How far the graph moved.
  double step = 0.0;
  /// The estimated relative distance to the optimum.
  double error_estimate = std::numeric_limits<double>::infinity();
  double objective = 0.0;
  /// The best proven bound on the optimum so far.
  std::optional<double> lower_bound{};
  /// This iteration's bound, which is unproven while its partial eigendecomposition is.
  std::optional<double> dual_objective{};
  /// Of the spectral iterate.
  std::optional<std::size_t> rank{};
};

enum class Control : unsigned char { proceed, stop };

/// Called after every iteration. `Control::stop` ends the solve with `Status::interrupted`.
using Observer = std::function<Control(const Progress&)>;

}  // namespace gramsmith

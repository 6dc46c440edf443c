#pragma once

namespace gramsmith::detail {

/// The coefficients of one iteration, in the notation of admm.hpp.
struct Step {
  double penalty;       ///< ρ
  double next_penalty;  ///< ρ'
  double early;
  double late;

  bool operator==(const Step&) const = default;
};

/// Frobenius norms and inner products after the graph step. Y is the sum of the sets' normals Y_i.
struct Norms {
  double primal = 0.0;
  double dual = 0.0;  ///< ρ‖ΔG‖ for each block, summed.
  double step = 0.0;
  double graph = 0.0;
  double multiplier = 0.0;
  double distance_to_input = 0.0;
  double normal = 0.0;           ///< ‖Y‖
  double normal_on_input = 0.0;  ///< ⟨Y, W⟩
  double support = 0.0;          ///< Σ⟨Y_i, X_i⟩
  /// The size of the gradient of the terms on the row sums.
  double force = 0.0;
  /// Whether the row sums could not be reached.
  bool failed = false;
};

}  // namespace gramsmith::detail

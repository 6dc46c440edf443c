#pragma once

#include <algorithm>
#include <cmath>

#include <gramsmith/solvers/admm/step.hpp>

namespace gramsmith::detail {

/// In multiples of the size that is expected of a graph, where it is far out.
inline constexpr double far_out = 10.0;

/// Watches a graph that an objective without curvature may pull away without end.
class GrowthWatch {
 public:
  /// The graph is expected to have about this norm, or that of its first step.
  explicit GrowthWatch(double expected_norm) : expected_norm_(expected_norm) {}

  void observe(const Norms& norms) {
    if (first_) {
      expected_norm_ = std::max(expected_norm_, norms.graph);
      first_ = false;
    }
    runs_outward_ = norms.graph > far_out * expected_norm_ &&
                    norms.graph - last_norm_ > outward_share * norms.step;
    out_of_range_ = std::isfinite(norms.graph) && norms.graph > endless * expected_norm_;
    unbounded_ = out_of_range_ && runs_outward_ && norms.primal < outward_residual * norms.graph;
    last_norm_ = norms.graph;
  }

  /// Longer steps then find the sets' boundary sooner, or show that there is none.
  [[nodiscard]] bool runs_outward() const { return runs_outward_; }
  /// Plain steps at a fixed penalty must now show whether it stays in its sets.
  [[nodiscard]] bool out_of_range() const { return out_of_range_; }
  [[nodiscard]] bool unbounded() const { return unbounded_; }

 private:
  static constexpr double endless = 1e12;
  /// A step that adds this share of its length to the norm points straight outward.
  static constexpr double outward_share = 0.9;
  /// A graph without end must be this near its sets. One that leaves them at a small angle would
  /// turn back in time.
  static constexpr double outward_residual = 1e-6;

  double expected_norm_;
  double last_norm_ = 0.0;
  bool first_ = true;
  bool runs_outward_ = false;
  bool out_of_range_ = false;
  bool unbounded_ = false;
};

}  // namespace gramsmith::detail

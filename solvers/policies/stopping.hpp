#pragma once

#include <concepts>

#include <gramsmith/framework/base/progress.hpp>

namespace gramsmith {

/// A rule decides when to stop. Whether the result is then `optimal` is for the error estimate to
/// say.
template <class P>
concept StopRule =
    std::copy_constructible<P> && requires(const P& rule, const Progress& last, double tolerance) {
      { rule.should_stop(last, tolerance) } -> std::same_as<bool>;
    };

/// The default: the estimated distance to the optimum is within the tolerance.
struct ToleranceStop {
  [[nodiscard]] static bool should_stop(const Progress& last, double tolerance) {
    return last.error_estimate <= tolerance;
  }
};

/// The NLK paper's rule, ‖ΔG‖² / ‖G‖² < 1e-10, whatever the tolerance. The first steps can be zero,
/// so it waits for the fourth.
struct SmallStepStop {
  [[nodiscard]] static bool should_stop(const Progress& last, double /*tolerance*/) {
    return last.iteration >= 4 && last.step * last.step < 1e-10;
  }
};

}  // namespace gramsmith

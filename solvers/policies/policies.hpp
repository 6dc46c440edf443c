#pragma once

#include <functional>
#include <optional>

#include <gramsmith/solvers/policies/penalties.hpp>
#include <gramsmith/solvers/policies/stopping.hpp>

namespace gramsmith::detail {

/// A penalty schedule with its type erased.
class AnyPenalty {
 public:
  template <class Penalty>
    requires(!std::same_as<Penalty, AnyPenalty>)
  explicit AnyPenalty(const Penalty& schedule)
      : initial_(schedule.initial),
        next_([schedule](double penalty, const Progress& last) -> double {
          return schedule.next_penalty(penalty, last);
        }) {
    if constexpr (requires { schedule.multiplier_steps; }) {
      multiplier_steps_ = schedule.multiplier_steps;
    }
  }

  /// For an objective of this typical curvature. `warm` is where a warm start's solve ended.
  [[nodiscard]] double first(double curvature, const Progress* warm) const;
  [[nodiscard]] double next(double penalty, const Progress& last) const;
  [[nodiscard]] MultiplierSteps multiplier_steps() const { return multiplier_steps_; }

 private:
  double initial_;
  std::function<double(double, const Progress&)> next_;
  MultiplierSteps multiplier_steps_;
};

/// Refuses a penalty that is not positive, and keeps one from overflowing.
double checked_penalty(double penalty);

/// The policies that the user chose. They tune an algorithm, and have no say in which one runs.
struct Policies {
  /// If empty, the algorithm uses its own schedule.
  std::optional<AnyPenalty> penalty{};
  /// If empty, the rule is `ToleranceStop`.
  std::function<bool(const Progress& last, double tolerance)> stop{};

  template <class Policy>
  void choose(const Policy& policy) {
    if constexpr (PenaltySchedule<Policy>) {
      penalty.emplace(policy);
    } else if constexpr (StopRule<Policy>) {
      stop = [policy](const Progress& last, double goal) { return policy.should_stop(last, goal); };
    }
  }

  [[nodiscard]] bool should_stop(const Progress& last, double tolerance) const {
    return stop ? stop(last, tolerance) : ToleranceStop::should_stop(last, tolerance);
  }
};

}  // namespace gramsmith::detail

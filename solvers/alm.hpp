#pragma once

#include <functional>
#include <optional>
#include <string>

#include <armadillo>

#include <gramsmith/framework/base/options.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/model/problem.hpp>
#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/policies/penalties.hpp>
#include <gramsmith/solvers/policies/stopping.hpp>

// The part of SplittingALM that depends on no type, compiled once.
namespace gramsmith::detail {

/// The penalty schedule and the stop rule, with their types erased.
struct Policies {
  double initial_penalty;
  MultiplierSteps multiplier_steps;
  std::function<double(double penalty, const Progress& last)> next_penalty;
  std::function<bool(const Progress& last, double tolerance)> should_stop;
  /// Whether they may read `Progress::objective`, which can cost as much as an iteration.
  bool read_objective = true;
  /// Whether the schedule is `LinearPenalty` as it comes, which factored storage may replace.
  bool usual_schedule = false;
};

template <PenaltySchedule Penalty, StopRule Stop>
Policies erase_policies(const Penalty& penalty, const Stop& stop) {
  Policies erased{
      penalty.initial,
      {},
      [penalty](double now, const Progress& last) { return penalty.next_penalty(now, last); },
      [stop](const Progress& last, double goal) { return stop.should_stop(last, goal); },
      !std::same_as<Penalty, BalancedPenalty> || !std::same_as<Stop, ToleranceStop>};
  if constexpr (requires { penalty.multiplier_steps; }) {
    erased.multiplier_steps = penalty.multiplier_steps;
  }
  if constexpr (std::same_as<Penalty, LinearPenalty>) {
    erased.usual_schedule =
        penalty.initial == LinearPenalty{}.initial && penalty.slope == LinearPenalty{}.slope;
  }
  return erased;
}

/// What a SplittingALM with this plan uses when it is given no policy.
Policies default_policies(const Problem& problem);

void check_options(const Options& options);

/// The checked input of one solve, and the clock that started with it. It refers to the caller's
/// matrix unless that had to be symmetrised.
class CheckedInput {
 public:
  CheckedInput(const InputMatrix& input, const Options& options);

  [[nodiscard]] const InputMatrix& matrix() const { return matrix_; }
  [[nodiscard]] double norm() const { return norm_; }
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

 private:
  Stopwatch watch_;
  InputMatrix matrix_;
  double norm_ = 0.0;
  std::optional<std::string> warning_;
};

/// Whether the plan and the options allow factored storage, whatever the input. The problem's parts
/// need not be bound yet.
bool may_factor(const Problem& problem, const Options& options);

/// Refuses a problem that its storage cannot hold. Its parts need not be bound yet.
void require_room(const Problem& problem, const CheckedInput& input, const Options& options);

/// The iteration alone. It names a conflict only if an entry, a row or the forced entries show it.
ResultData iterate(const Problem& problem, const Policies& policies, const CheckedInput& input,
                   const Options& options);

/// The iteration, and then the search for the sets in conflict.
Result run_alm(const Problem& problem, const Policies& policies, const CheckedInput& input,
               const Options& options);

}  // namespace gramsmith::detail

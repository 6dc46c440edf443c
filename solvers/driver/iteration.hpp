#pragma once

#include <optional>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/driver/task.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/feasibility/repair.hpp>

namespace gramsmith::detail {

/// What a step found, beside its `Progress`.
struct StepOutcome {
  /// The algorithm cannot solve this problem, and another must.
  bool gave_up = false;
  /// Whether the step's estimate and bound are proven. A verdict waits for such a step.
  bool certified = true;
  bool infeasible = false;
  /// Whether the step solved the whole problem, so that no stop rule need be asked.
  bool direct = false;
};

/// One run of an algorithm. It owns its iterates, its step, its error estimate and its lower bound.
/// The driver sees only scalars, so the matrices may have any form and be on any device.
class Iteration : boost::noncopyable {
 public:
  virtual ~Iteration() = default;

  [[nodiscard]] virtual Algorithm algorithm() const = 0;
  [[nodiscard]] virtual const Monitor& monitor() const = 0;

  /// Sets that contradict each other at one entry or row, which needs no step to see.
  virtual std::optional<Conflict> contradiction() { return std::nullopt; }

  /// Takes one step, and updates all of `progress` but the time. `certify` asks for a proven step.
  virtual StepOutcome step(Progress& progress, bool certify) = 0;

  /// After it gave up, a warm start for the next algorithm, if it has one to offer.
  virtual std::optional<ResultData> hand_over() { return std::nullopt; }

  /// The error estimate of the objective, if it were higher by `change`.
  [[nodiscard]] virtual double error_of_objective(double /*change*/,
                                                  const Progress& /*last*/) const {
    return 0.0;
  }

  /// After a step, the graph as it stands, beside the iterate of the spectral set `member`. The
  /// iteration can go on afterwards.
  virtual Draft draft(std::size_t /*member*/) { return {}; }

  /// Moves the repaired graph, its objective and factor, the multipliers and the sets' reports into
  /// `result`. Violations are absolute. With `vanished`, the graph is rounded to the point of its
  /// bounds nearest zero.
  virtual void finish(bool vanished, const Repair& repair, ResultData& result) = 0;
};

}  // namespace gramsmith::detail

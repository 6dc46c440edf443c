#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include <gramsmith/solvers/admm/iterates.hpp>
#include <gramsmith/solvers/bounds/reach.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

/// The sizes that an error in the objective is measured by, after a step.
struct Forces {
  /// Of the multipliers and of the terms' gradients.
  double present = 0.0;
  /// What was expected before the solve, and the most that was seen.
  double natural = 0.0;
  double largest = 0.0;
};

/// Judges the objective of a convex problem, by its distance from a proven lower bound. A bound
/// costs several steps, so it is sought only near the end, and ever more rarely.
class GapTest {
 public:
  GapTest(const Task& task, DenseIterates& iterates, const Monitor& monitor)
      : task_(task), iterates_(iterates), monitor_(monitor) {}

  /// Turns the estimated distance in `progress` into the error estimate. If the objective is
  /// `flat`, its optimal graphs may be many, and a small gap can stand in for a small distance.
  void judge(bool flat, const Forces& forces, Progress& progress);

  /// The relative error of the objective, if it were `change` higher.
  [[nodiscard]] double error_after(double change, const Progress& last) const;

  /// Tries harder for a bound, unless the one in hand is within the tolerance.
  void finish(Progress& last);

 private:
  [[nodiscard]] double size_of(const Progress& last) const;
  [[nodiscard]] double gap(const Progress& last) const;
  void measure(Progress& progress);
  void find_bound(Progress& progress, bool thorough);
  [[nodiscard]] bool distance_is_near(const Progress& progress) const;

  const Task& task_;
  DenseIterates& iterates_;
  const Monitor& monitor_;
  Forces forces_;
  std::optional<Reach> reach_;
  std::size_t next_measure_ = 0;
  std::size_t next_bound_ = 0;
  /// The first iteration at which the objective was infinite.
  std::optional<std::size_t> first_infinite_;
  /// As last measured.
  double objective_error_ = std::numeric_limits<double>::infinity();
  /// The first iterations at which the residuals were far within the tolerance, and at which all
  /// but the distance was within it.
  std::optional<std::size_t> first_trusted_;
  std::optional<std::size_t> first_pass_;
};

}  // namespace gramsmith::detail

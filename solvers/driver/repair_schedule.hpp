#pragma once

#include <limits>
#include <optional>

#include <gramsmith/solvers/driver/iteration.hpp>
#include <gramsmith/solvers/feasibility/repair_planner.hpp>

namespace gramsmith::detail {

/// Decides when a run's graph is repaired to meet its eigenvalue floor. The repair counts as error,
/// so a run goes on until it is small.
class RepairSchedule {
 public:
  RepairSchedule(const Task& task, Iteration& iteration);

  /// Raises the error estimate by what a repair is expected to add, going by the last one planned.
  void forecast(Progress& progress) const;

  /// Plans the repair of an iterate that would end the run, and raises its error estimate to cover
  /// it. Where the sets leave so little room that it stays too large, it is given up.
  void prepare(Progress& progress);

  /// Has the algorithm finish, with a repair unless that would be larger than the graph's error.
  void finish(const Progress& progress, ResultData& result);

 private:
  void plan(const Progress& progress);
  [[nodiscard]] double objective_after(const Repair& repair, const Progress& progress) const;
  [[nodiscard]] double error_of(const Repair& repair, double objective,
                                const Progress& progress) const;

  const Problem& problem_;
  const CheckedInput& input_;
  double tolerance_;
  Iteration& iteration_;
  const Monitor& monitor_;
  RepairPlanner planner_;
  std::optional<Repair> repair_;
  /// The iteration that `repair_` is for.
  std::size_t last_iteration_ = 0;
  std::size_t deadline_ = std::numeric_limits<std::size_t>::max();
  /// Until the deadline, a repair's error is expected to be this many times the primal residual.
  double error_per_residual_ = 0.0;
};

}  // namespace gramsmith::detail

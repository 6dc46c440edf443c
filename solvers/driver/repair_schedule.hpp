#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include <gramsmith/solvers/alm.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/feasibility/planner.hpp>

namespace gramsmith::detail {

/// Decides when a run's graph is repaired to meet its eigenvalue floor. The repair counts as error,
/// so a run goes on until it is small.
class RepairSchedule {
 public:
  RepairSchedule(const Problem& problem, Backend& backend, Monitor& monitor,
                 const CheckedInput& input, const Options& options);

  /// Plans the repair of an iterate that would end the run, and raises its error estimate to cover
  /// it. Where the sets leave so little room that it stays too large, it is given up.
  void prepare(Progress& progress);

  /// Has the back end finish, with a repair unless that would be larger than the graph's error.
  void finish(const Progress& progress, ResultData& result);

 private:
  void plan(const Progress& progress);
  [[nodiscard]] double objective_after(const Repair& repair, const Progress& progress) const;
  [[nodiscard]] double error_of(const Repair& repair, double objective,
                                const Progress& progress) const;

  const Problem& problem_;
  Backend& backend_;
  Monitor& monitor_;
  const CheckedInput& input_;
  double tolerance_;
  RepairPlanner planner_;
  std::optional<Repair> repair_;
  /// The iteration that `repair_` is for.
  std::size_t last_iteration_ = 0;
  std::size_t deadline_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace gramsmith::detail

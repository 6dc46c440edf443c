#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <gramsmith/solvers/directed/copies.hpp>
#include <gramsmith/solvers/driver/monitor.hpp>
#include <gramsmith/solvers/driver/task.hpp>

namespace gramsmith::detail {

/// What the copies of directed ADMM show, after a step: how good the graph is, or that there is
/// none. Each of these costs a few steps.
class Evidence {
 public:
  Evidence(const Task& task, const SplitModel& pieces, const std::vector<PieceCopy>& copies,
           const Monitor& monitor, PieceScales scales);

  [[nodiscard]] double objective() const;

  /// The error estimate of a convex problem. It updates the objective, and may find a bound.
  double error(Progress& progress);

  /// Tries harder for a bound, unless the one in hand is within the tolerance.
  void finish(Progress& last);

  /// Whether the normals of the pieces' domains cancel, and leave no room for a graph.
  [[nodiscard]] bool shows_conflict() const;

 private:
  [[nodiscard]] double gap(const Progress& last) const;
  void find_bound(Progress& progress, bool thorough) const;

  const Task& task_;
  const SplitModel& pieces_;
  const std::vector<PieceCopy>& copies_;
  const Monitor& monitor_;
  PieceScales scales_;
  double norm_limit_;
  /// Of the pieces' gradients, and what an error in the objective is relative to.
  double force_ = 0.0;
  double size_ = 1.0;
  std::size_t next_bound_ = 0;
  /// The first iterations at which the objective was infinite, and at which it was good enough.
  std::optional<std::size_t> first_infinite_;
  std::optional<std::size_t> first_pass_;
};

}  // namespace gramsmith::detail

#pragma once

#include <cstddef>
#include <vector>

#include <gramsmith/solvers/directed/copies.hpp>

namespace gramsmith::detail {

/// Takes ADMM from one step to the next: by Halpern's weights, with restarts at which each penalty
/// moves towards ‖ΔL‖/‖ΔAZ‖, where the error ρ‖ΔAZ‖² + ‖ΔL‖²/ρ is least.
class Restarts {
 public:
  Restarts(const SplitModel& pieces, std::vector<PieceCopy>& copies)
      : pieces_(pieces), copies_(copies) {}

  [[nodiscard]] double penalty() const { return penalty_; }
  /// Also marks the present state as the one to draw towards.
  void start(double penalty);

  /// A plain step of ADMM, and then this penalty.
  void advance_plainly(double penalty);

  /// `move` and `residual` are the last step's norms of ΔAZ and of AZ − X, weighted by the
  /// penalties. If the graph rests away from its copies the steps are plain, since only those turn
  /// into a proof of a conflict.
  void advance(double move, double residual);

 private:
  void set_penalty(double penalty);
  void balance_penalties(double move, double residual);

  const SplitModel& pieces_;
  std::vector<PieceCopy>& copies_;
  double penalty_ = 1.0;
  double first_penalty_ = 0.0;
  std::size_t steps_ = 0;
  std::size_t since_restart_ = 0;
  double first_error_ = 0.0;
  double last_error_ = 0.0;
  bool resting_ = false;
};

}  // namespace gramsmith::detail

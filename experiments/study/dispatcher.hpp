#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

namespace gramsmith::detail {

/// Hands out the jobs that are left, so that each graph is learned by one thread, and keeps count.
class Dispatcher {
 public:
  /// Jobs that have rows in `records` are done, unless they failed.
  Dispatcher(const StudyPlan& plan, const std::vector<Record>& records);

  /// The next job for a thread of this MPI rank, which ran `last` before.
  std::optional<std::size_t> next(int rank, std::optional<std::size_t> last);

  void mark_done(std::size_t job);

  [[nodiscard]] StudyProgress progress(double seconds) const;

 private:
  /// The jobs that share a solve, or a chain of them.
  struct Group {
    std::deque<std::size_t> jobs;
    /// How many of them need a solve of their own.
    std::size_t solves = 0;
    std::vector<int> ranks;
  };

  Group& group_of(std::size_t job);
  Group* group_to_join(int rank);

  const StudyPlan& plan_;
  /// By the first solve of each.
  std::vector<Group> groups_;
  std::size_t first_unstarted_ = 0;
  std::vector<double> costs_;
  double cost_done_ = 0.0;
  double cost_left_ = 0.0;
  std::size_t jobs_left_ = 0;
};

}  // namespace gramsmith::detail

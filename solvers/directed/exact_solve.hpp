#pragma once

#include <cmath>

#include <gramsmith/solvers/driver/iteration.hpp>

namespace gramsmith::detail {

/// An algorithm whose one step is the answer, up to rounding.
class ExactSolve : public Iteration {
 public:
  explicit ExactSolve(const Task& task) : task_(task), monitor_(task.input.norm(), 0.0, nullptr) {}

  [[nodiscard]] const Monitor& monitor() const final { return monitor_; }

  StepOutcome step(Progress& progress, bool /*certify*/) final {
    const Solved solved = solve();
    monitor_.set_graph_norm(solved.norm);
    monitor_.record({}, task_.problem.objective.curvature().least * monitor_.scale(), progress);
    progress.error_estimate = 0.0;
    progress.objective = solved.objective;
    if (task_.problem.convex() && std::isfinite(solved.objective)) {
      const double size = task_.problem.objective.curvature().least * solved.norm * solved.norm;
      record_bound(solved.objective - (rounding * (std::abs(solved.objective) + size)), true,
                   progress);
    }
    return {.direct = true};
  }

 protected:
  struct Solved {
    double norm;
    double objective;
  };

  [[nodiscard]] const Task& task() const { return task_; }

 private:
  static constexpr double rounding = 1e-10;

  virtual Solved solve() = 0;

  const Task& task_;
  Monitor monitor_;
};

/// A report for each set, with only its name.
inline std::vector<SetReport> named_reports(const Problem& problem) {
  std::vector<SetReport> reports;
  reports.reserve(problem.sets.size());
  for (const AnySet& set : problem.sets) {
    reports.push_back({set.name});
  }
  return reports;
}

}  // namespace gramsmith::detail

#pragma once

#include <optional>

#include <gramsmith/experiments/study/answerer.hpp>

namespace gramsmith::detail {

/// Runs jobs on one thread, and keeps what those of one cell and one draw have in common.
class TrialRunner {
 public:
  TrialRunner(const StudyPlan& plan, const SolutionCache& cache) : plan_(plan), cache_(cache) {}

  /// Whatever goes wrong becomes a failed row.
  Record run(std::size_t job, const Lazy<Solution>& shared);

 private:
  /// What a method made of a trial's data and labels.
  struct Attempt {
    /// The shared solution, unless the trial has its `own`.
    const Solution* solution;
    std::optional<Solution> own{};
    /// Empty if there is no graph.
    std::optional<Answerer> answerer{};
    /// Empty if they are not known.
    std::optional<double> seconds{};
  };

  void fill(std::size_t job, const Solution& base, Record& record);
  void validate(const Job& job, const Solution& base, const Labels& known, Record& record);

  /// The last one again, if this job may share it.
  Attempt& attempt(const Job& job, const Solution& base, const std::optional<Labels>& known);
  void ask_outside(const Job& job, const std::optional<Labels>& known, Solution& solution,
                   Attempt& attempt) const;

  const StudyPlan& plan_;
  const SolutionCache& cache_;
  /// Of the last attempt, if that holds for any labels and seed.
  std::optional<std::pair<std::size_t, std::size_t>> cell_and_draw_;
  std::optional<Attempt> last_;
};

}  // namespace gramsmith::detail

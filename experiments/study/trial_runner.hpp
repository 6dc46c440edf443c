#pragma once

#include <memory>
#include <vector>

#include <gramsmith/experiments/study/solution_cache.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith::detail {

/// One graph, made ready for the learners of a study.
class Scorer;

/// Runs jobs on one thread, and keeps what those of one cell have in common.
class TrialRunner {
 public:
  TrialRunner(const StudyPlan& plan, const SolutionCache& cache) : plan_(plan), cache_(cache) {}

  /// Whatever goes wrong becomes a failed row.
  Record run(std::size_t job, const Lazy<Solution>& shared);

 private:
  void fill(std::size_t job, const Solution& base, Record& record);

  const StudyPlan& plan_;
  const SolutionCache& cache_;
  const Cell* cell_ = nullptr;
  std::shared_ptr<Scorer> scorer_;
};

}  // namespace gramsmith::detail

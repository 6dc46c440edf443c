#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <gramsmith/experiments/study/workshop.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith::detail {

/// One graph, made ready for the learners of a study.
class Examiner;

/// Runs jobs on one thread, and keeps what those of one cell have in common.
class Worker {
 public:
  Worker(const StudyPlan& plan, const Workshop& workshop) : plan_(plan), workshop_(workshop) {}

  /// Whatever goes wrong becomes a failed row.
  Record run(std::size_t job, const Lazy<Forged>& forging);

 private:
  void fill(std::size_t job, const Forged& base, Record& record);

  const StudyPlan& plan_;
  const Workshop& workshop_;
  std::optional<std::size_t> cell_;
  std::shared_ptr<Examiner> examiner_;
};

}  // namespace gramsmith::detail

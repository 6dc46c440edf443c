#pragma once

#include <algorithm>
#include <vector>

#include <gramsmith/experiments/study/trial.hpp>

namespace gramsmith::detail {

/// What a job came to.
struct Record {
  /// One for each learner. Empty until the job is done.
  std::vector<Trial> rows{};
  /// From a cell's first job only: each iteration's estimated error, and the graph if the study
  /// draws it.
  std::vector<double> curve{};
  std::vector<double> picture{};
  /// That of the job's method.
  std::string version{};

  [[nodiscard]] bool failed() const {
    return std::ranges::any_of(rows, [](const Trial& row) { return row.status == "failed"; });
  }
};

}  // namespace gramsmith::detail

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

  [[nodiscard]] bool failed() const {
    return std::ranges::any_of(rows, [](const Trial& row) { return row.status == "failed"; });
  }
};

/// The columns of trials.csv, in order.
template <class Row, class Visitor>
void for_each_column(Row& row, const Visitor& visit) {
  visit("dataset", row.dataset);
  visit("graph", row.graph);
  visit("variant", row.variant);
  visit("learner", row.learner);
  visit("labels", row.labels);
  visit("trial", row.trial);
  visit("seed", row.seed);
  visit("status", row.status);
  visit("accuracy", row.accuracy);
  visit("nmi", row.nmi);
  visit("purity", row.purity);
  visit("ari", row.ari);
  visit("unreached", row.unreached);
  visit("solver_status", row.solver_status);
  visit("rank", row.rank);
  visit("iterations", row.iterations);
  visit("objective", row.objective);
  visit("violations", row.violations);
  visit("solve_seconds", row.solve_seconds);
  visit("learn_seconds", row.learn_seconds);
  visit("message", row.message);
}

}  // namespace gramsmith::detail

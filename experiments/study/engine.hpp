#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

// From a plan to its rows. The caller supplies whatever needs a file or another process.
namespace gramsmith::detail {

/// Takes the last job of a thread of this MPI rank, if it had one, with its record, and gives the
/// thread's next.
using JobExchange =
    std::function<std::optional<std::size_t>(int rank, std::optional<std::size_t> last, Record)>;

struct TrialHooks {
  std::function<Control(const StudyProgress&)> observer{};
  /// Sees each record as it comes, and may change it.
  std::function<void(Record&)> save{};
  /// Answers the requests of other ranks. Returns whether any of them is still at work.
  std::function<bool(const JobExchange&)> serve_ranks{};
};

/// Fills in the records, one for each job, that are missing or failed. Returns false if the
/// observer stopped it.
bool run_trials(const StudyPlan& plan, std::vector<Record>& records, std::size_t threads,
                const TrialHooks& hooks = {});

}  // namespace gramsmith::detail

#pragma once

#include <functional>

#include <gramsmith/experiments/results/publish.hpp>
#include <gramsmith/experiments/study/engine.hpp>

namespace gramsmith::detail {

/// How many of the plan's trials fit in these bytes at once.
std::size_t trials_fitting(double bytes, const StudyPlan& plan);

/// At most `wanted`, and as many as the jobs and this process's address space have use for.
std::size_t threads_for(const StudyPlan& plan, std::size_t wanted);

/// Who runs the trials: this process, or it and others.
struct Workforce {
  std::size_t threads;
  int ranks = 1;
  /// In place of `run_trials`.
  std::function<bool(std::vector<Record>&, const TrialHooks&)> run{};
};

/// Runs what `options.out` does not hold yet, and reports. `study` is the plan's description.
Published run_plan(const StudyPlan& plan, const Json& study, const StudyOptions& options,
                   const Workforce& workforce);

}  // namespace gramsmith::detail

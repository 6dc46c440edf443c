#pragma once

#include <functional>
#include <string>

#include <gramsmith/experiments/mpi/ranks.hpp>
#include <gramsmith/experiments/study/engine.hpp>

// The messages by which the other MPI ranks get jobs from the first. `fingerprint` tells ranks that
// were given different studies apart. Both functions return whether the study is finished.
namespace gramsmith::detail {

/// `run_trials` on the first rank, which also gives jobs to any others.
bool lead_ranks(const Ranks& ranks, const std::string& fingerprint, const StudyPlan& plan,
                std::vector<Record>& records, std::size_t threads, TrialHooks hooks);

/// Runs jobs until none is left or it is `interrupted`.
bool follow_first_rank(const Ranks& ranks, const std::string& fingerprint, const StudyPlan& plan,
                       std::size_t threads, const std::function<bool()>& interrupted);

}  // namespace gramsmith::detail

#pragma once

#include <functional>
#include <vector>

#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/ranks.hpp>
#include <gramsmith/experiments/study/record.hpp>

// Runs a plan's jobs on threads and MPI ranks.
namespace gramsmith::detail {

struct Crew {
  const StudyPlan& plan;
  const Ranks& ranks;
  /// Of this rank. None if others on its node need all the memory.
  std::size_t threads;
  /// Tells ranks that were given different studies apart.
  std::string fingerprint;
};

/// On the first rank: fills in the records that are missing or failed, and shows `keep` each as it
/// comes. Returns false if the observer stopped it.
bool lead(const Crew& crew, std::vector<Record>& records,
          const std::function<void(const Record&)>& keep,
          const std::function<Control(const StudyProgress&)>& observer);

/// On every other rank: works for the first, until it is `interrupted`. Returns what `lead` does.
bool follow(const Crew& crew, const std::function<bool()>& interrupted);

}  // namespace gramsmith::detail

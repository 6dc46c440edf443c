#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include <gramsmith/experiments/study/solution_cache.hpp>

namespace gramsmith::detail {

/// The threads of one process, which run a plan's jobs until none is left.
class WorkerPool {
 public:
  /// Takes a thread's last job, if it had one, with its record, and gives its next.
  using NextJob = std::function<std::optional<std::size_t>(std::optional<std::size_t>, Record)>;

  /// `next_job` is called with the lock held.
  WorkerPool(const StudyPlan& plan, NextJob next_job);

  /// Meanwhile the caller's thread calls `poll` at each `interval`, and goes on for as long as that
  /// returns true. An exception from any thread stops them all, and is passed on.
  void run(std::size_t threads, std::chrono::milliseconds interval,
           const std::function<bool()>& poll);

  /// A job that this cuts short is not reported.
  void stop() { stopping_ = true; }
  [[nodiscard]] bool stopping() const { return stopping_; }
  [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

 private:
  void work();
  void supervise(std::chrono::milliseconds interval, const std::function<bool()>& poll);

  const StudyPlan& plan_;
  NextJob next_job_;
  std::mutex mutex_;
  SolutionCache cache_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<std::size_t> working_ = 0;
  std::condition_variable all_done_;
};

}  // namespace gramsmith::detail

#include <gramsmith/experiments/study/trial_runner.hpp>
#include <gramsmith/experiments/study/worker_pool.hpp>
#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {

WorkerPool::WorkerPool(const StudyPlan& plan, NextJob next_job)
    : plan_(plan),
      next_job_(std::move(next_job)),
      cache_(plan, [this](const Progress& /*progress*/) {
        return stopping_ ? Control::stop : Control::proceed;
      }) {}

void WorkerPool::run(std::size_t threads, std::chrono::milliseconds interval,
                     const std::function<bool()>& poll) {
  // The BLAS rounds differently with each number of threads.
  const SerialBlas serial;
  // The caller's thread takes task 0, which needs no buffer.
  reserve_blas_buffers(threads);
  ThreadPool pool(threads + 1, ThreadPool::Tasks::plain);
  working_ = threads;
  pool.run(pool.size(), [&](std::size_t task, std::size_t /*thread*/) {
    try {
      task == 0 ? supervise(interval, poll) : work();
    } catch (...) {
      stopping_ = failed_ = true;
      throw;
    }
  });
}

void WorkerPool::work() {
  TrialRunner runner(plan_, cache_);
  std::optional<std::size_t> job;
  Record record;
  // Held until the next job's is found, so that jobs which share a solve do not repeat it.
  Lazy<Solution> shared;
  while (!stopping_) {
    auto guard = lock();
    job = next_job_(job, std::move(record));
    if (!job) {
      break;
    }
    shared = cache_.find(plan_.cell_of(*job).solve, plan_.jobs[*job].draw);
    guard.unlock();
    record = runner.run(*job, shared);
  }
  if (--working_ == 0) {
    all_done_.notify_one();
  }
}

void WorkerPool::supervise(std::chrono::milliseconds interval, const std::function<bool()>& poll) {
  // Not the workers' lock, which one may hold while it waits for another process. A missed
  // notification costs one interval.
  std::mutex own;
  std::unique_lock guard(own);
  while (!failed_ && (poll() || working_ > 0)) {
    all_done_.wait_for(guard,
                       interval);  // NOLINT(*-spuriously-wake-up-functions): it polls anyway.
  }
}

}  // namespace gramsmith::detail

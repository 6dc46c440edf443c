#include <utility>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {
namespace {

/// Waking a thread takes longer than many tasks do, so it stays up for a moment.
constexpr double seconds_awake_for_numerics = 2e-3;

void await_change(const std::atomic<int>& value, int old, double seconds_awake) {
  for (const Stopwatch watch; value == old && watch.seconds() < seconds_awake;) {
    std::this_thread::yield();
  }
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads, Tasks kind)
    : seconds_awake_(kind == Tasks::numerical ? seconds_awake_for_numerics : 0.0) {
  if (kind == Tasks::numerical) {
    reserve_blas_buffers(threads);
  }
  try {
    for (std::size_t thread = 1; thread < threads; ++thread) {
      workers_.emplace_back([this, thread] { wait_for_tasks(thread); });
    }
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
}

void ThreadPool::run(std::size_t tasks, const void* work, Call call) {
  if (tasks < 2 || workers_.empty()) {
    for (std::size_t task = 0; task < tasks; ++task) {
      call(work, task, 0);
    }
    return;
  }
  work_ = work;
  call_ = call;
  tasks_ = static_cast<int>(tasks);
  unfinished_ = tasks_;
  unclaimed_ = tasks_ - 1;
  ++round_;
  round_.notify_all();
  run_task(0, 0);
  run_tasks(0);
  for (int left = unfinished_; left > 0; left = unfinished_) {
    await_change(unfinished_, left, seconds_awake_);
  }
  if (error_) {
    std::rethrow_exception(std::exchange(error_, nullptr));
  }
}

void ThreadPool::run_task(std::size_t task, std::size_t thread) {
  try {
    call_(work_, task, thread);
  } catch (...) {
    const std::scoped_lock lock(error_mutex_);
    if (!error_ || task < failed_task_) {
      error_ = std::current_exception();
      failed_task_ = task;
    }
    // All lower tasks have been claimed, so the lowest failure is still found.
    unfinished_ -= unclaimed_.exchange(0);
  }
  if (--unfinished_ == 0) {
    unfinished_.notify_one();
  }
}

// A thread that wakes late finds nothing to claim, so nobody waits for it.
void ThreadPool::run_tasks(std::size_t thread) {
  for (int left = unclaimed_; left > 0; left = unclaimed_) {
    if (unclaimed_.compare_exchange_weak(left, left - 1)) {
      run_task(static_cast<std::size_t>(tasks_ - left), thread);
    }
  }
}

void ThreadPool::wait_for_tasks(std::size_t thread) {
  mark_as_helper_thread();
  for (int seen = round_; !stopping_; seen = round_) {
    run_tasks(thread);
    await_change(round_, seen, seconds_awake_);
  }
}

}  // namespace gramsmith::detail

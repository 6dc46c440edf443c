#include <utility>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/base/thread_pool.hpp>

namespace gramsmith::detail {
namespace {

/// Waking a thread takes longer than many tasks do, so it stays up for a moment.
void await_change(const std::atomic<int>& value, int old) {
  constexpr double seconds_awake = 2e-3;
  for (const Stopwatch watch; value == old && watch.seconds() < seconds_awake;) {
    std::this_thread::yield();
  }
  value.wait(old);
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads) {
  reserve_blas_buffers(threads);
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
  unclaimed_ = tasks_;
  ++round_;
  round_.notify_all();
  run_tasks(0);
  for (int left = unfinished_; left > 0; left = unfinished_) {
    await_change(unfinished_, left);
  }
  if (error_) {
    failed_.clear();
    std::rethrow_exception(std::exchange(error_, nullptr));
  }
}

// A thread that wakes late finds nothing to claim, so nobody waits for it.
void ThreadPool::run_tasks(std::size_t thread) {
  for (int left = unclaimed_; left > 0; left = unclaimed_) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) {
      continue;
    }
    try {
      call_(work_, static_cast<std::size_t>(tasks_ - left), thread);
    } catch (...) {
      if (!failed_.test_and_set()) {
        error_ = std::current_exception();
      }
    }
    if (--unfinished_ == 0) {
      unfinished_.notify_one();
    }
  }
}

void ThreadPool::wait_for_tasks(std::size_t thread) {
  mark_as_helper_thread();
  for (int seen = round_; !stopping_; seen = round_) {
    run_tasks(thread);
    await_change(round_, seen);
  }
}

}  // namespace gramsmith::detail

#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {

/// Threads that share out numbered tasks. Which thread gets a task varies from run to run, so a
/// sum is repeatable only if each task has a term of its own. Tasks may call the BLAS only under a
/// `SerialBlas`, made after the pool.
class ThreadPool : boost::noncopyable {
 public:
  /// Numerical tasks may call the BLAS and come in quick succession. For `plain` ones the pool
  /// reserves no buffers of the BLAS, and an idle thread sleeps at once.
  enum class Tasks : unsigned char { numerical, plain };

  /// The caller is the first thread.
  explicit ThreadPool(std::size_t threads = thread_count(), Tasks kind = Tasks::numerical);
  ~ThreadPool();

  [[nodiscard]] std::size_t size() const { return workers_.size() + 1; }

  /// Calls `work(task, thread)` for each task, lowest first, and task 0 on the caller. If tasks
  /// throw, it passes on the exception of the lowest.
  template <class Work>
  void run(std::size_t tasks, const Work& work) {
    run(tasks, &work, [](const void* erased, std::size_t task, std::size_t thread) {
      (*static_cast<const Work*>(erased))(task, thread);
    });
  }

 private:
  using Call = void (*)(const void* work, std::size_t task, std::size_t thread);

  void run(std::size_t tasks, const void* work, Call call);
  void stop();
  void run_task(std::size_t task, std::size_t thread);
  void run_tasks(std::size_t thread);
  void wait_for_tasks(std::size_t thread);

  double seconds_awake_;
  const void* work_ = nullptr;
  Call call_ = nullptr;
  /// Tasks that nobody has taken yet, and that are not finished yet.
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  int tasks_ = 0;
  std::atomic<int> round_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex error_mutex_;
  std::size_t failed_task_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> workers_;
};

}  // namespace gramsmith::detail

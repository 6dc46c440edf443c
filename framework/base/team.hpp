#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>
#include <vector>

#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {

/// Threads that share out numbered tasks. Which member gets a task varies from run to run, so a
/// sum is repeatable only if each task has a term of its own. Tasks may call the BLAS only under a
/// `SerialBlas`, made after the team.
class Team {
 public:
  /// The caller is the first member.
  explicit Team(std::size_t members = thread_count());
  Team(const Team&) = delete;
  Team(Team&&) = delete;
  Team& operator=(const Team&) = delete;
  Team& operator=(Team&&) = delete;
  ~Team();

  [[nodiscard]] std::size_t size() const { return helpers_.size() + 1; }

  /// Calls `work(task, member)` for each task, lowest first, and passes on an exception from any.
  template <class Work>
  void run(std::size_t tasks, const Work& work) {
    run(tasks, &work, [](const void* erased, std::size_t task, std::size_t member) {
      (*static_cast<const Work*>(erased))(task, member);
    });
  }

 private:
  using Call = void (*)(const void* work, std::size_t task, std::size_t member);

  void run(std::size_t tasks, const void* work, Call call);
  void dismiss();
  void take_tasks(std::size_t member);
  void serve(std::size_t member);

  const void* work_ = nullptr;
  Call call_ = nullptr;
  /// Tasks that nobody has taken yet, and that are not finished yet.
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  int tasks_ = 0;
  std::atomic<int> round_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::atomic_flag failed_;
  std::exception_ptr error_;
  std::vector<std::jthread> helpers_;
};

}  // namespace gramsmith::detail

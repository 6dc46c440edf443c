#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <string_view>
#include <thread>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/framework/base/stopwatch.hpp>

// Progress and interruption for the work around a solve, which has an observer of its own.
namespace gramsmith::detail {

class LongStep;

struct StepProgress {
  std::string_view name;
  std::size_t done = 0;
  /// Zero if it is not known.
  std::size_t total = 0;
  double seconds = 0.0;
};

/// While it lives, it watches the long steps that this thread begins, and is called on this thread
/// alone. `show` may throw, which ends the step with that exception.
class StepWatcher : boost::noncopyable {
 public:
  using Show = std::function<void(const StepProgress&)>;

  /// `end` is called when a step that was shown ends, and must not throw.
  explicit StepWatcher(Show show, std::function<void()> end = {}, double seconds_between = 0.1);
  ~StepWatcher();

 private:
  friend class LongStep;

  Show show_;
  std::function<void()> end_;
  double seconds_between_;
  Stopwatch since_shown_;
  StepWatcher* before_;
  /// The outermost one.
  const LongStep* step_ = nullptr;
  bool shown_ = false;
};

/// Work that may take more than a second. A step within another is shown as that other one.
class LongStep : boost::noncopyable {
 public:
  /// `name`, such as "finding neighbours", must outlive the step. `total` is zero if not known.
  explicit LongStep(std::string_view name, std::size_t total = 0);
  ~LongStep();

  /// Any thread may call this. Once the watcher has thrown, it throws the same on all of them.
  void advance(std::size_t amount = 1) {
    if (watcher_ != nullptr) {
      report(amount);
    }
  }

 private:
  void report(std::size_t amount);

  StepWatcher* watcher_;
  std::string_view name_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
  Stopwatch watch_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::exception_ptr error_;
  std::atomic<bool> failed_ = false;
};

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/framework/base/long_step.hpp>

#include "bindings.hpp"

namespace gramsmith::detail {

/// The observer of a solve that runs without the GIL. It borrows `callback`, which may be None.
class Watcher {
 public:
  explicit Watcher(nb::handle callback) : callback_(callback.is_none() ? nb::handle() : callback) {
    const nb::module_ threading = nb::module_::import_("threading");
    on_main_thread_ = threading.attr("current_thread")().is(threading.attr("main_thread")());
  }

  /// Throws what a signal handler raises, as for Ctrl-C. Other threads get no signals, and Python
  /// would end one that took the GIL during its exit.
  void answer_signals() const {
    if (on_main_thread_) {
      const nb::gil_scoped_acquire with_gil;
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
    }
  }

  /// While the result lives, long steps answer signals too.
  [[nodiscard]] StepWatcher watch_steps() const {
    return StepWatcher([this](const StepProgress& /*step*/) { answer_signals(); });
  }

  Control operator()(const Progress& progress) {
    // Taking the GIL from a busy thread costs milliseconds.
    if (watch_.seconds() >= next_check_) {
      answer_signals();
      next_check_ = watch_.seconds() + 0.1;
    }
    // The search for sets in conflict shows the last iteration again.
    if (!callback_.is_valid() || std::exchange(shown_, progress.iteration) == progress.iteration) {
      return Control::proceed;
    }
    const nb::gil_scoped_acquire with_gil;
    const bool stop = nb::cast<bool>(callback_(
        progress.iteration, progress.seconds, progress.error_estimate, progress.objective,
        progress.lower_bound, progress.rank, progress.primal_residual, progress.dual_residual));
    return stop ? Control::stop : Control::proceed;
  }

 private:
  nb::handle callback_;
  bool on_main_thread_ = false;
  Stopwatch watch_;
  double next_check_ = 0.1;
  std::optional<std::size_t> shown_;
};

}  // namespace gramsmith::detail

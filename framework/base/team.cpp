#include <utility>

#include <gramsmith/framework/base/address_space.hpp>
#include <gramsmith/framework/base/stopwatch.hpp>
#include <gramsmith/framework/base/team.hpp>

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

Team::Team(std::size_t members) {
  reserve_blas_buffers(members);
  try {
    for (std::size_t member = 1; member < members; ++member) {
      helpers_.emplace_back([this, member] { serve(member); });
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

Team::~Team() { dismiss(); }

void Team::dismiss() {
  dismissed_ = true;
  ++round_;
  round_.notify_all();
}

void Team::run(std::size_t tasks, const void* work, Call call) {
  if (tasks < 2 || helpers_.empty()) {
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
  take_tasks(0);
  for (int left = unfinished_; left > 0; left = unfinished_) {
    await_change(unfinished_, left);
  }
  if (error_) {
    failed_.clear();
    std::rethrow_exception(std::exchange(error_, nullptr));
  }
}

// A member that wakes late finds nothing to claim, so nobody waits for it.
void Team::take_tasks(std::size_t member) {
  for (int left = unclaimed_; left > 0; left = unclaimed_) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) {
      continue;
    }
    try {
      call_(work_, static_cast<std::size_t>(tasks_ - left), member);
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

void Team::serve(std::size_t member) {
  mark_as_helper_thread();
  for (int seen = round_; !dismissed_; seen = round_) {
    take_tasks(member);
    await_change(round_, seen);
  }
}

}  // namespace gramsmith::detail

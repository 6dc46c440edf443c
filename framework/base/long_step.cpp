#include <utility>

#include <gramsmith/framework/base/long_step.hpp>

namespace gramsmith::detail {
namespace {

thread_local StepWatcher* watcher_of_thread = nullptr;

}  // namespace

StepWatcher::StepWatcher(Show show, std::function<void()> end, double seconds_between)
    : show_(std::move(show)),
      end_(std::move(end)),
      seconds_between_(seconds_between),
      before_(std::exchange(watcher_of_thread, this)) {}

StepWatcher::~StepWatcher() { watcher_of_thread = before_; }

LongStep::LongStep(std::string_view name, std::size_t total)
    : watcher_(watcher_of_thread), name_(name), total_(total) {
  if (watcher_ != nullptr && watcher_->step_ == nullptr) {
    watcher_->step_ = this;
  }
}

LongStep::~LongStep() {
  if (watcher_ != nullptr && watcher_->step_ == this) {
    watcher_->step_ = nullptr;
    if (std::exchange(watcher_->shown_, false) && watcher_->end_) {
      watcher_->end_();
    }
  }
}

void LongStep::report(std::size_t amount) {
  done_ += amount;
  if (failed_) {
    std::rethrow_exception(error_);
  }
  if (std::this_thread::get_id() != owner_ ||
      watcher_->since_shown_.seconds() < watcher_->seconds_between_) {
    return;
  }
  watcher_->since_shown_ = {};
  watcher_->shown_ = true;
  const LongStep& outer = watcher_->step_ != nullptr ? *watcher_->step_ : *this;
  try {
    watcher_->show_({outer.name_, outer.done_, outer.total_, outer.watch_.seconds()});
  } catch (...) {
    error_ = std::current_exception();
    failed_ = true;
    throw;
  }
}

}  // namespace gramsmith::detail

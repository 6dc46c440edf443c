#include <atomic>
#include <ctime>

#include <gramsmith/experiments/cli/interrupt.hpp>
#include <gramsmith/experiments/files/io/signal_cleanup.hpp>

namespace gramsmith::detail {
namespace {

/// In seconds; zero until then.
std::atomic<double> first_interrupt = 0.0;
static_assert(decltype(first_interrupt)::is_always_lock_free);

// `timeout` and some shells deliver one request twice, at once.
void on_interrupt(int signal) {
  timespec time{};
  static_cast<void>(clock_gettime(CLOCK_MONOTONIC, &time));
  const double now = static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
  if (double first = 0.0;
      !first_interrupt.compare_exchange_strong(first, now) && now > first + 1.0) {
    clean_up_and_die(signal);
  }
}

}  // namespace

InterruptTrap::InterruptTrap() {
  first_interrupt = 0.0;
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &previous_interrupt_);
  sigaction(SIGTERM, &action, &previous_terminate_);
}

InterruptTrap::~InterruptTrap() {
  sigaction(SIGINT, &previous_interrupt_, nullptr);
  sigaction(SIGTERM, &previous_terminate_, nullptr);
}

bool InterruptTrap::sprung() { return first_interrupt != 0.0; }

}  // namespace gramsmith::detail

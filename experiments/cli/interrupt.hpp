#pragma once

#include <csignal>

namespace gramsmith::detail {

/// While it lives, Ctrl-C or SIGTERM sets a flag and the program goes on. Another, a second or more
/// later, ends it.
class InterruptTrap {
 public:
  InterruptTrap();
  InterruptTrap(const InterruptTrap&) = delete;
  InterruptTrap(InterruptTrap&&) = delete;
  InterruptTrap& operator=(const InterruptTrap&) = delete;
  InterruptTrap& operator=(InterruptTrap&&) = delete;
  ~InterruptTrap();

  [[nodiscard]] static bool sprung();

 private:
  struct sigaction previous_interrupt_{};
  struct sigaction previous_terminate_{};
};

}  // namespace gramsmith::detail

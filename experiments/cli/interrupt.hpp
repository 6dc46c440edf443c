#pragma once

#include <csignal>

namespace gramsmith::detail {

/// While it lives, Ctrl-C sets a flag and the program goes on. Another, a second or more later,
/// ends it.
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
  struct sigaction previous_{};
};

}  // namespace gramsmith::detail

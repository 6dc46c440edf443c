#pragma once

#include <csignal>

#include <boost/core/noncopyable.hpp>

namespace gramsmith::detail {

/// While it lives, Ctrl-C or SIGTERM sets a flag and the program goes on. Another, a second or more
/// later, ends it.
class InterruptTrap : boost::noncopyable {
 public:
  InterruptTrap();
  ~InterruptTrap();

  [[nodiscard]] static bool sprung();

 private:
  struct sigaction previous_interrupt_{};
  struct sigaction previous_terminate_{};
};

}  // namespace gramsmith::detail

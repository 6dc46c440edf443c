#include <csignal>
#include <iostream>
#include <unistd.h>

#include <gramsmith/experiments/cli/arguments.hpp>

int main(int argc, char** argv) {
  // A file past `ulimit -f` is then a failed write, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return static_cast<int>(gramsmith::detail::run_command_line(
      {argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1}));
}

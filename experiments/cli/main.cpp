#include <iostream>
#include <unistd.h>

#include <gramsmith/experiments/cli/arguments.hpp>

int main(int argc, char** argv) {
  return static_cast<int>(gramsmith::detail::run_command_line(
      {argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) == 1}));
}

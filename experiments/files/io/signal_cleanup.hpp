#pragma once

#include <list>
#include <string>

namespace gramsmith::detail {

/// While it lives, a signal that ends the program first removes the file at `path`. Signals that
/// the program handles or ignores are left to it.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::string path);
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal(RemoveOnSignal&&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(RemoveOnSignal&&) = delete;
  ~RemoveOnSignal();

 private:
  std::list<std::string>::iterator entry_;
};

/// For a signal handler: removes those files, and ends the program as `signal` does by default.
[[noreturn]] void clean_up_and_die(int signal);

}  // namespace gramsmith::detail

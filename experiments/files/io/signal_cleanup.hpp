#pragma once

#include <list>
#include <string>

#include <boost/core/noncopyable.hpp>

namespace gramsmith::detail {

/// While it lives, a signal that ends the program first removes the file at `path`. Signals that
/// the program handles or ignores are left to it.
class RemoveOnSignal : private boost::noncopyable {
 public:
  explicit RemoveOnSignal(std::string path);
  ~RemoveOnSignal();

 private:
  std::list<std::string>::iterator entry_;
};

/// For a signal handler: removes those files, and ends the program as `signal` does by default.
[[noreturn]] void clean_up_and_die(int signal);

}  // namespace gramsmith::detail

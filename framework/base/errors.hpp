#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace gramsmith {

/// Input that no result can be computed from. `what()` names the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// An objective that has no minimum in its sets, because it falls without end.
class UnboundedError : public InputError {
 public:
  using InputError::InputError;
};

namespace detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw InputError(concat(parts...));
}

}  // namespace detail
}  // namespace gramsmith

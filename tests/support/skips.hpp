#pragma once

#include <cstdlib>
#include <string>

#include <doctest/doctest.h>

namespace gramsmith::test {

/// Whether a test that needs `name` can run. If not, it says that it is skipped, and it fails if
/// GRAMSMITH_NO_SKIPS is set.
inline bool is_installed(const std::string& name, bool found) {
  if (!found && std::getenv("GRAMSMITH_NO_SKIPS") != nullptr) {
    FAIL_CHECK(name, " is not installed, and GRAMSMITH_NO_SKIPS forbids skipping this test");
  } else if (!found) {
    MESSAGE("skipped, since ", name, " is not installed");
  }
  return found;
}

inline bool has_program(const std::string& name) {
  return is_installed(name, std::system(("command -v " + name + " >/dev/null").c_str()) == 0);
}

}  // namespace gramsmith::test

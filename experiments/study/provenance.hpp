#pragma once

#include <string>

namespace gramsmith::detail {

/// By which a results folder knows its data again.
struct Checksum {
  std::string name;
  std::string sha256;
};

}  // namespace gramsmith::detail

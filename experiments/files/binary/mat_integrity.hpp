#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// A variable of a class such as categorical, string or table.
struct MatObject {
  std::string name;
  std::string object_class;
};

/// Checks the lengths and checksums of a version 5 MAT file, and finds its objects. matio does none
/// of this: it returns whatever was in memory past the end of a file, wrong numbers from a damaged
/// one, and objects without their names.
std::vector<MatObject> scan_variables(const Path& path);

}  // namespace gramsmith::detail

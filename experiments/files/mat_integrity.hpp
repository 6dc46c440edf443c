#pragma once

#include <gramsmith/experiments/files/bytes.hpp>

namespace gramsmith::detail {

/// Checks the lengths and checksums of a version 5 MAT file. matio does neither: it returns
/// whatever was in memory past the end of a file, and wrong numbers from a damaged one.
void require_whole_variables(const Path& path);

}  // namespace gramsmith::detail

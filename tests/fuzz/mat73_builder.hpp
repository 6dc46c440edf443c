#pragma once

#include <string>
#include <string_view>

namespace gramsmith::test {

/// Writes a sound HDF5 file with a MAT header, whose variables and attributes follow `choices`.
/// Damaged bytes would fuzz the HDF5 library and never reach our reader.
void build_mat73(const std::string& path, std::string_view choices);

}  // namespace gramsmith::test

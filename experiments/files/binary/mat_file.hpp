#pragma once

#include <memory>

#include <gramsmith/experiments/files/binary/variable_file.hpp>

namespace gramsmith::detail {

/// The real numeric and the text variables of a MAT file.
std::unique_ptr<VariableFile> open_mat(const Path& path);

}  // namespace gramsmith::detail

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/framework/labels.hpp>

namespace gramsmith::detail {

/// One label on each row for `points` points, below an optional header, or a .npy vector. Adds to
/// `notes` what it assumed.
Labels read_labels(const Path& path, std::size_t points, std::vector<std::string>& notes);

}  // namespace gramsmith::detail

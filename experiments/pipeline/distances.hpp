#pragma once

#include <optional>
#include <string>

#include <gramsmith/experiments/pipeline/dataset.hpp>

namespace gramsmith::detail {

/// Refuses what is no matrix of distances, and makes the rest symmetric. A sparse one stays a
/// neighbour list, unless it has every pair. Returns a warning if the two ways of a pair differed.
std::optional<std::string> check_distances(Dataset& data);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/pipeline/input.hpp>

// What `cluster` keeps of the views beside their graph.
namespace gramsmith::detail {

/// Points stay copies of each other only if they are so in this view too.
void note_copies(const Dataset& data, const Settings& settings, Input& input);

/// Keeps what gives the distances of the first view, which is `data`, once its graph is built.
void keep_distances(Dataset data, const Settings& settings, Input& input);

}  // namespace gramsmith::detail

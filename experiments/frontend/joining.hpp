#pragma once

#include <deque>

#include <gramsmith/experiments/pipeline/input.hpp>

namespace gramsmith::detail {

/// Matches the rows of the views by their names, or else by their order. The first view then holds
/// the names and the true classes of all points.
void join_views(std::deque<View>& views);

}  // namespace gramsmith::detail

#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/files/delimited/point_ids.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith::detail {

/// Two points on each row, and `with_values` a number too. Adds to `notes` what it left out.
std::vector<Entry> read_pairs(const Path& path, const PointIds& points, bool with_values,
                              std::vector<std::string>& notes);

}  // namespace gramsmith::detail

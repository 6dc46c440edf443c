#pragma once

#include <vector>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/delimited/point_ids.hpp>

// The layout of files whose rows name points. Their rows need hold no number, so a heading is told
// by naming no point. The layout has no rows if none can be data.
namespace gramsmith::detail {

/// A full row that begins like `#7` is an edge.
bool is_edge_comment(const Row& row, std::size_t width);

Layout find_edge_layout(std::vector<Row> rows, char separator);

/// For rows that begin with this many of the known points: one in a label file, and two in pairs.
Layout find_point_layout(const Texts& lines, const PointIds& points, std::size_t per_row);

}  // namespace gramsmith::detail

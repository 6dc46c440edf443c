#pragma once

#include <optional>

#include <gramsmith/experiments/files/delimited/point_ids.hpp>

namespace gramsmith::detail {

/// From `id label` rows, a label for each point, with "?" for those that are not listed. Nothing if
/// the rows are not such pairs. `other_ids` head columns of the input that do not name its rows.
std::optional<Texts> labels_by_id(const Texts& lines, const PointIds& points,
                                  const Texts& other_ids, Texts& notes);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/files/delimited/point_ids.hpp>

namespace gramsmith::detail {

/// Tab, semicolon, comma, bar or space: the one that cuts the lines most cleanly. In a file about
/// known `points`, it must first of all set their ids free.
char find_separator(const Texts& lines, const PointIds* points = nullptr);

}  // namespace gramsmith::detail

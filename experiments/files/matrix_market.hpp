#pragma once

#include <string_view>

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// Coordinate or array; real, integer or pattern; general or symmetric.
Dataset parse_matrix_market(std::string_view text);

}  // namespace gramsmith::detail

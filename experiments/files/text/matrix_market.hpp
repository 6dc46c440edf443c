#pragma once

#include <ostream>

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Coordinate or array; real, integer or pattern; general or symmetric.
Dataset parse_matrix_market(LineReader& lines, const ReadOptions& options);

void write_matrix_market(std::ostream& stream, const arma::sp_mat& graph);

}  // namespace gramsmith::detail

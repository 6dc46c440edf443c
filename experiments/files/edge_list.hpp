#pragma once

#include <ostream>

#include <gramsmith/experiments/files/lines.hpp>
#include <gramsmith/experiments/files/storage.hpp>

namespace gramsmith::detail {

/// A symmetric sparse matrix, with the nodes as its row names.
Dataset parse_edge_list(LineReader& lines);

/// Tab-separated, each pair once. It reads back with the nodes in the same order.
void write_edge_list(std::ostream& stream, const arma::sp_mat& graph, const Texts& names);

}  // namespace gramsmith::detail

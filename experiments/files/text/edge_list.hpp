#pragma once

#include <optional>
#include <ostream>
#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// "sym", "asym" or "bip", if the row is like "% bip unweighted", as KONECT's files begin.
std::optional<std::string> konect_banner(const Row& row);

/// A symmetric sparse matrix, with the nodes as its row names. `head` has come from `rest`.
Dataset parse_edge_list(std::vector<Row> head, RowReader& rest, const ReadOptions& options);

/// Tab-separated, each pair once. It reads back with the nodes in the same order.
void write_edge_list(std::ostream& stream, const arma::sp_mat& graph, const Texts& names);

}  // namespace gramsmith::detail

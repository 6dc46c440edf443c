#pragma once

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Whether the text opens a `graph [`, after at most a few keys and comments.
bool looks_like_gml(const Texts& lines);

/// A symmetric sparse matrix, with the nodes in the file's order. The attributes of the nodes and
/// of the edges are the columns that the options name.
Dataset parse_gml(LineReader& lines, const ReadOptions& options);

}  // namespace gramsmith::detail

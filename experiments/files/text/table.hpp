#pragma once

#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Delimited text, in one pass. `head` has come from `rest`, and decides the layout.
Dataset parse_table(std::vector<Row> head, RowReader& rest, const ReadOptions& options);

}  // namespace gramsmith::detail

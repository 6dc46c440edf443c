#pragma once

#include <span>

#include <gramsmith/experiments/files/delimited/delimited.hpp>

namespace gramsmith::detail {

enum class Likeness : unsigned char { none, some, plain };

/// Whether the first rows of a file are those of an edge list and not of a table.
Likeness likeness_to_edges(std::span<const Row> rows, char separator);

}  // namespace gramsmith::detail

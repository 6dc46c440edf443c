#pragma once

#include <optional>
#include <vector>

#include <gramsmith/experiments/files/delimited.hpp>

namespace gramsmith::detail {

struct EdgeLayout {
  std::size_t width = 2;
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight{};
  /// Empty, or one for each column.
  Texts header{};
  /// The first rows that hold edges.
  std::vector<Row> rows{};
  Texts notes{};
};

/// Turns NetworkX's `{'weight': 2}` into a weight. Returns false for a comment.
bool tidy_edge_row(Row& row, std::size_t width);

/// Nothing if no row can be an edge.
std::optional<EdgeLayout> find_edge_layout(std::vector<Row> rows);

enum class Likeness : unsigned char { none, some, plain };

/// Whether the first lines of a file are those of an edge list and not of a table.
Likeness likeness_to_edges(const Texts& lines);

}  // namespace gramsmith::detail

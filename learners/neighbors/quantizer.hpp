#pragma once

#include <cstdint>

#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {

/// Divides space into the cells of an inverted file, one around each centre. Points and centres are
/// contiguous columns. Both functions stay on the calling thread, which holds a `SerialBlas`.
struct Quantizer {
  /// One round of k-means.
  void (*move_centers)(Patch<const float> points, Patch<float> centers);
  /// Fills a column of `cells` for each point, the nearest first.
  void (*find_cells)(Patch<const float> points, Patch<const float> centers,
                     Patch<std::int64_t> cells);
};

/// Faiss's, in a program that links `gramsmith::faiss`, and otherwise null.
const Quantizer* linked_quantizer();

}  // namespace gramsmith::detail

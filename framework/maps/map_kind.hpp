#pragma once

namespace gramsmith::detail {

/// The maps that an entrywise term or set can be fused through, so that it needs no block.
/// A `product` does need one, but is diagonal in the singular vectors of its matrix.
enum class MapKind : unsigned char { identity, diagonal, row_sums, total, product, other };

}  // namespace gramsmith::detail

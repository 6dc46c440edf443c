#pragma once

namespace gramsmith::detail {

/// The maps that an entrywise term or set can be fused through, so that it needs no block.
enum class MapKind : unsigned char { identity, diagonal, row_sums, total, other };

}  // namespace gramsmith::detail

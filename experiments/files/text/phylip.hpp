#pragma once

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Whether a lone count stands above rows that begin with a name. These files often have no
/// extension.
bool looks_like_phylip(const Texts& lines);

/// A distance matrix, square or one triangle, whose rows may go on over several lines.
Dataset parse_phylip(LineReader& lines);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/files/lines.hpp>
#include <gramsmith/experiments/files/storage.hpp>

namespace gramsmith::detail {

/// Delimited text, in one pass. Its first rows decide the layout.
Dataset parse_table(LineReader& lines, const LabelColumn& label_column);

}  // namespace gramsmith::detail

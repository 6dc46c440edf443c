#pragma once

#include <string_view>

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// Delimited text, by the rules in docs/files.md.
Dataset parse_table(std::string_view text, const LabelColumn& label_column);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/files/io/read_options.hpp>

namespace gramsmith::detail {

/// Whether the options name an id, or columns to keep or to leave out.
bool picks_columns(const ReadOptions& options);

/// Applies the flags to a matrix whose columns have numbers and no names. True classes that its
/// file holds elsewhere stay.
void apply_roles(Dataset& data, ReadOptions options);

}  // namespace gramsmith::detail

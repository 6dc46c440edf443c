#pragma once

#include <gramsmith/experiments/study/design.hpp>

// What a design leaves open, filled in for its data.
namespace gramsmith::detail {

/// With the defaults of `cluster` or `classify`, for this data.
MethodConfig resolve_config(const MethodSpec& spec, const Design& design, const DataSpec& data);

/// With the default subsample. Adds a warning if a method rules that out, and refuses a subsample
/// that was asked for in that case.
Variations resolve_variations(const Design& design, Texts& warnings);

}  // namespace gramsmith::detail

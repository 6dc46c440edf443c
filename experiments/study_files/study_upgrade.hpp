#pragma once

#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {

/// Spells out the defaults that a study file had in format 1, where they differ from today's.
void upgrade_from_format_1(Design& design);

}  // namespace gramsmith::detail

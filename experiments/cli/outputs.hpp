#pragma once

#include <gramsmith/experiments/cli/report.hpp>

namespace gramsmith::detail {

/// Refuses a destination that cannot be written, or that is another file of the command.
void check_destinations(const Settings& settings);

/// Refuses names that the output cannot hold, before the solve.
void check_names(const Settings& settings, const Input& input);

/// The graph and its factor, the clusters or the labels. Adds scores and warnings to `outcome`.
void write_answer(const Input& input, const Settings& settings, const Console& console,
                  Outcome& outcome);

}  // namespace gramsmith::detail

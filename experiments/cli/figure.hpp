#pragma once

#include <gramsmith/experiments/cli/report.hpp>

namespace gramsmith::detail {

/// Draws the figure of --plot, once `outcome` has its groups. Without gnuplot it only warns.
void write_figure(const Input& input, const Settings& settings, const Outcome& outcome,
                  const Console& console);

}  // namespace gramsmith::detail

#pragma once

#include <functional>

#include <gramsmith/experiments/cli/report.hpp>
#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/experiments/reports/gnuplot.hpp>

namespace gramsmith::detail {

/// To the output file, or else to standard output.
void write_rows(const Settings& settings, const Console& console,
                const std::function<void(std::ostream&)>& write);

/// The graph and its factor, or the clusters or labels and their model. Adds groups, scores and
/// warnings to `outcome`.
void write_answer(const Input& input, const Settings& settings, const Console& console,
                  Outcome& outcome);

/// Without gnuplot it only warns, and returns false.
bool write_picture(const Plot& plot, const std::string& path, const Console& console);

/// Draws the figure of --plot, once `outcome` has its groups.
void write_figure(const Input& input, const Settings& settings, const Outcome& outcome,
                  const Console& console);

// Checks that come before the work, so that none is lost to a file that cannot be written.

/// Refuses a destination that cannot be written, or that is another file of the command.
void check_destinations(const Settings& settings);

/// Refuses, before the solve, names that the output cannot hold and a graph too large to write.
void check_writable(const Settings& settings, const Input& input);

}  // namespace gramsmith::detail

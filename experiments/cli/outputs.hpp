#pragma once

#include <functional>

#include <gramsmith/experiments/cli/report.hpp>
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

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/reports/findings.hpp>

// The report of a study, and the tables and figures that it is made of.
namespace gramsmith::detail {

/// Its figures are not yet drawn. `builds` are sentences on the software.
Document compose_report(const Findings& findings, const Texts& warnings, const Texts& builds);

/// Each trial as a dot, with the mean and the deviation.
Plot accuracy_plot(const Findings& findings);

Plot effect_plot(const Findings& findings);

/// Nothing if no variant iterates.
std::optional<Plot> convergence_plot(const Findings& findings, const DataSpec& data);

ReportTable score_table(const Findings& findings, const Panel& panel, const Metric& metric);

/// Which setting of each sweep was the best. It has no rows if none is picked.
ReportTable picks_table(const Findings& findings, const Panel& panel);

ReportTable effect_table(const Findings& findings, const Panel& panel);

/// Ranks, iterations and times and, for a single data set, violations.
std::vector<ReportTable> solve_tables(const Findings& findings);

/// What solvers and learners had to say: the first message of each variant on each data set.
ReportTable remarks_table(const Findings& findings);

std::string with_decimals(double number, int decimals);

/// A table with a column for each data set, and the cells that name one of its rows.
ReportTable table_by_data(const Findings& findings, std::string caption);
std::vector<TableCell>& add_named_row(ReportTable& table, const std::string& graph,
                                      const std::string& name);

}  // namespace gramsmith::detail

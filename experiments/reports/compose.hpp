#pragma once

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/reports/findings.hpp>

// The report of a study, and the tables and figures that it is made of.
namespace gramsmith::detail {

/// Of the section that has the paper's tables.
inline constexpr std::string_view scores_heading = "Scores";

/// Its figures are not yet drawn. `builds` are sentences on the software.
Document compose_report(const Findings& findings, const Texts& warnings, const Texts& builds);

/// Each trial as a dot, with the mean and the deviation.
Plot accuracy_plot(const Findings& findings);

Plot effect_plot(const Findings& findings);

/// Nothing if no variant iterates.
std::optional<Plot> convergence_plot(const Findings& findings, const DataSpec& data);

/// The paper's table: variants by data sets, with a block of rows for each panel.
ReportTable score_table(const Findings& findings, const Metric& metric);

/// Which setting stands for each sweep. It has no rows if none is picked.
ReportTable picks_table(const Findings& findings);

ReportTable effect_table(const Findings& findings);

/// Ranks, iterations and times and, for a single data set, violations.
std::vector<ReportTable> solve_tables(const Findings& findings);

/// What solvers and learners had to say: the first message of each variant on each data set.
ReportTable remarks_table(const Findings& findings);

std::string with_decimals(double number, int decimals);

/// A table with a column for each data set, and the cells that name one of its rows.
ReportTable table_by_data(const Findings& findings, std::string caption);
std::vector<TableCell>& add_named_row(ReportTable& table, const std::string& graph,
                                      const std::string& name);

/// A panel's title goes in the caption if it is the only one, and else above its rows.
std::string titled(std::string_view what, const Findings& findings);
void begin_panel(const Findings& findings, const Panel& panel, ReportTable& table);

void add_footnote(ReportTable& table, const std::string& footnote);

/// The marks that go after a mean, each with its footnote.
std::string caveats(bool at_limit, std::size_t lost, ReportTable& table);

/// The last rows of a table: the numbers of settings and of trials.
void add_counts(const Findings& findings, ReportTable& table);

/// To three decimals, and never a negative zero.
double as_printed(double number);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/reports/document.hpp>
#include <gramsmith/experiments/results/results_folder.hpp>

namespace gramsmith::detail {

struct Published {
  StudyResult result{};
  /// Its figures are drawn only if there is a folder.
  Document report{};
  /// The paper's table, for each metric.
  std::vector<ReportTable> tables{};
};

/// Refuses, before the work starts, a baseline or a metric that the study will not have.
void check_presentation(const StudyPlan& plan);

/// Sums up a finished study, and writes its tables, figures and report if there is a folder.
Published publish(const StudyPlan& plan, const std::vector<Record>& records, const Json& runs,
                  std::optional<ResultsFolder>& folder);

/// The tables alone, as "tex", "md" or "html".
std::string tables_as(const std::vector<ReportTable>& tables, std::string_view extension);

/// Draws those that are not drawn yet. The report gets a warning if it cannot have some.
void draw_figures(Document& report);

}  // namespace gramsmith::detail

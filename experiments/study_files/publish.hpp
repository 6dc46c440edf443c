#pragma once

#include <optional>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/plan.hpp>
#include <gramsmith/experiments/study/record.hpp>

namespace gramsmith::detail {

/// Refuses, before the work starts, a baseline or a metric that the study will not have.
void check_presentation(const StudyPlan& plan);

/// Sums up a finished study, and writes its tables, figures and report if there is a folder.
/// The figures may take what is left of the disk, so the report is first written without them, and
/// `before_figures` writes what else must not be lost.
StudyResult publish(const StudyPlan& plan, const std::vector<Record>& records, const Json& runs,
                    const std::optional<Path>& folder, const std::function<void()>& before_figures);

}  // namespace gramsmith::detail

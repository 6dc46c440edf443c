#pragma once

#include <string>

#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/study/plan.hpp>

namespace gramsmith::detail {

/// Of the manifest, the journal and the tables. Raise it when a key changes its meaning or goes
/// away.
inline constexpr int results_format = 2;

/// All that decides the rows: options, seeds and the data's checksums.
Json describe_study(const StudyPlan& plan);

/// What this run uses, which may differ from the run that it resumes.
Json describe_run(std::size_t threads, int ranks);

/// The first difference between two descriptions of studies, in words. Empty if there is none.
std::string first_difference(const Json& stored, const Json& asked);

}  // namespace gramsmith::detail

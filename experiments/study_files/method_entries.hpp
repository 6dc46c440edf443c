#pragma once

#include <vector>

#include <gramsmith/experiments/study/design.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study_files/study_table.hpp>

namespace gramsmith::detail {

/// Every setting of a study file's methods. Files that their constraints name are in `folder`.
std::vector<MethodSpec> read_methods(const StudyTable& root, const MethodTable& own,
                                     const std::vector<NamedSettings>& graphs, const Path& folder);

}  // namespace gramsmith::detail

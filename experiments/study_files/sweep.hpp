#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gramsmith/experiments/pipeline/settings.hpp>
#include <gramsmith/experiments/study_files/study_table.hpp>

// From the keys of a study file to settings, through the command line's own flags.
namespace gramsmith::detail {

/// One value for each key.
struct SweepPoint {
  std::vector<std::pair<std::string, std::string>> values;
  /// Those that vary, as in "beta=15, gamma=1".
  std::string label;
};

/// Every combination of the lists among `keys`. The last key in the file changes fastest.
std::vector<SweepPoint> sweep(const StudyTable& table, const Texts& keys);

/// The flags of the groups Method, SMKL and Solver, without their dashes.
Texts method_keys();

/// Parses values as flags of the same names. `table` places the complaints.
Settings settings_from(const SweepPoint& point, const StudyTable& table);

}  // namespace gramsmith::detail

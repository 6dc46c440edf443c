#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gramsmith/experiments/study/design.hpp>
#include <gramsmith/experiments/study/method_table.hpp>
#include <gramsmith/experiments/study_files/study_table.hpp>

// From the tables of a study file to settings, methods and data, through the option table.
namespace gramsmith::detail {

/// Runs `read`, and puts a place in front of its complaints.
template <class Read>
decltype(auto) at_place(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    reject(place, Message(error).spell(as_key));
  }
}

/// One value for each key.
struct SweepPoint {
  std::vector<std::pair<std::string, std::string>> values;
  /// Those that vary, as in "beta=15, gamma=1".
  std::string label;
  Swept swept;
};

/// Every combination of the lists among `keys`. The last key in the file changes fastest.
std::vector<SweepPoint> sweep(const StudyTable& table, const Texts& keys);

/// The names of the options that apply in a table of a study file, after any other `keys`.
Texts keys_in(Places place, Texts keys = {});

/// `table` places the complaints.
Settings settings_from(const SweepPoint& point, const StudyTable& table);

/// Every setting of a study file's methods. Files that their constraints name are in `folder`.
std::vector<MethodSpec> read_methods(const StudyTable& root, const MethodTable& own,
                                     const std::vector<NamedSettings>& graphs, const Path& folder);

/// Adds the data sets that `options` choose to a design that has its methods and its seed.
void read_all_data(const StudyTable& root, const Path& beside, const StudyOptions& options,
                   Design& design);

}  // namespace gramsmith::detail

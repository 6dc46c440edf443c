#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/methods/combination.hpp>

// --constraints and --objective.
namespace gramsmith::detail {

/// Whatever in the two flags may be the path of a file to read.
std::vector<std::string> constraint_files(const Settings& settings);

/// The sets, and then the terms. Refuses an unknown name and a missing or needless value. Reads no
/// file yet.
std::vector<ChosenPart> listed_parts(const Settings& settings);

/// Their combination or, without the flags, the named method.
Method method_of(const Settings& settings);

}  // namespace gramsmith::detail

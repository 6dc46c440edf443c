#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/methods/formulas.hpp>

namespace gramsmith::detail {

/// A few words, from the parts of its type where it has one.
std::string describe_method(const std::string& name);

/// Its terms and then its sets, but for the sets that a `listed` one replaces.
std::vector<ChosenPart> parts_of_formula(const Formula& formula,
                                         const std::vector<ChosenPart>& listed);

/// The one that `settings.method` names, if any, with the `listed` sets added. A listed set takes
/// the place of the method's own of that name.
Method chosen_method(const Settings& settings, std::vector<ChosenPart> listed);

}  // namespace gramsmith::detail

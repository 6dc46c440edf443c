#pragma once

#include <gramsmith/experiments/study/design.hpp>

#include "bindings.hpp"

// From the dicts that python/gramsmith/_studies makes to a design. It borrows their functions.
namespace gramsmith::detail {

/// As `as_parameter`, with the arguments that only studies have.
std::string as_study_argument(const OptionName& option);

Design design_of_request(const nb::dict& request);

}  // namespace gramsmith::detail

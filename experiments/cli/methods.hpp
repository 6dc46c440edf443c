#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/cli/input.hpp>
#include <gramsmith/framework/result.hpp>

namespace gramsmith::detail {

std::vector<std::string> method_names();

/// Refuses flags that the method cannot use, and fills in its defaults. Needs no input.
void resolve_method(Settings& settings);

/// Normalises `input.graph` if the settings say so, and forges it. Nothing for the method "none".
std::optional<Result> run_method(Input& input, Settings& settings, const Observer& observer);

}  // namespace gramsmith::detail

#pragma once

#include <string>
#include <variant>
#include <vector>

#include <gramsmith/experiments/cli/input.hpp>
#include <gramsmith/framework/result.hpp>
#include <gramsmith/solvers/alternation.hpp>

namespace gramsmith::detail {

/// Nothing for the method "none".
using Learned = std::variant<std::monostate, Result, AlternatingResult>;

std::vector<std::string> method_names();

/// A few words, from the parts of its type where it has one.
std::string describe_method(const std::string& name);

/// Refuses flags that the method cannot use, and fills in its defaults. Needs no input.
void resolve_method(Settings& settings);

bool learns_from_kernels(const Settings& settings);

/// The n × n matrices that the method holds at its peak.
double method_matrices(const Settings& settings);

/// Normalises `input.graph` if the settings say so, and runs the method.
Learned run_method(Input& input, Settings& settings, const Observer& observer,
                   const Console& console);

}  // namespace gramsmith::detail

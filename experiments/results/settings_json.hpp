#pragma once

#include <gramsmith/experiments/files/json.hpp>
#include <gramsmith/experiments/pipeline/settings.hpp>

namespace gramsmith::detail {

/// For a report: each option by its name with underscores, and null if it does not apply.
Json options_of(const Settings& settings);

/// For a study's manifest: what it records of the options that apply in `places`.
Json recorded_options(const Settings& settings, Places places);

}  // namespace gramsmith::detail

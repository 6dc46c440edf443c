#pragma once

#include <gramsmith/experiments/cli/settings.hpp>

namespace gramsmith::detail {

/// `forge`, which `cluster` continues with a normalised cut. Nothing is written until all is done.
ExitCode run_pipeline(Settings settings, const Console& console);

}  // namespace gramsmith::detail

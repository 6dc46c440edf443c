#pragma once

#include <gramsmith/experiments/cli/settings.hpp>

namespace gramsmith::detail {

/// The NLK paper's toy example and its Figure 1.
ExitCode run_demo(const DemoSettings& settings, const Console& console);

}  // namespace gramsmith::detail

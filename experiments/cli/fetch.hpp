#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <gramsmith/experiments/data/sources.hpp>
#include <gramsmith/experiments/pipeline/settings.hpp>

namespace gramsmith::detail {

struct FetchSettings {
  /// If empty, all.
  Texts names{};
  std::optional<Path> folder{};
  std::optional<std::string> mirror{};
  /// Before the first retry.
  std::chrono::milliseconds retry_pause{1000};
};

/// Downloads the files that are missing, and checks them all. One that fails does not stop the
/// rest.
ExitCode fetch_sources(const std::vector<DataSource>& sources, const FetchSettings& settings,
                       const Console& console);

ExitCode run_fetch(const FetchSettings& settings, const Console& console);

}  // namespace gramsmith::detail

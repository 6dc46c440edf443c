#pragma once

#include <chrono>
#include <optional>
#include <ostream>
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

/// Downloads through libcurl, and tries again after a failure that may pass.
class Downloader {
 public:
  /// The pause doubles with each try. `notes` hears of each.
  Downloader(std::chrono::milliseconds first_pause, std::ostream& notes)
      : first_pause_(first_pause), notes_(&notes) {}

  /// Returns the cause if it fails.
  std::optional<std::string> download(const std::string& address, std::string& bytes);

 private:
  std::chrono::milliseconds first_pause_;
  std::ostream* notes_;
  /// Once the tries have run out, further files get one each until the server answers again.
  bool unreachable_ = false;
};

}  // namespace gramsmith::detail

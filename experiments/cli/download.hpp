#pragma once

#include <chrono>
#include <optional>
#include <ostream>
#include <string>

namespace gramsmith::detail {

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

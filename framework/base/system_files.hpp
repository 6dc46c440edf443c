#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace gramsmith::detail {

/// The number after the word `key` in a file of /proc or /sys, or its first word if there is no
/// key.
inline std::optional<double> number_in(const std::filesystem::path& file,
                                       std::string_view key = "") {
  std::ifstream stream(file);
  for (std::string word; word != key && stream >> word;) {
  }
  double number = 0.0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

// The limits that a container or a scheduler sets through Linux's control groups, of version 1
// or 2. Each is the tightest of this process's group and those above it, and is infinite where the
// system under `root` sets none.

/// In cores, which may be a fraction.
double cgroup_cpu_quota(const std::filesystem::path& root);

/// In bytes. Cached files count as free.
double cgroup_memory_left(const std::filesystem::path& root);

}  // namespace gramsmith::detail

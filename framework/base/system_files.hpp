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

}  // namespace gramsmith::detail

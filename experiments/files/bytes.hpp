#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/framework/errors.hpp>

namespace gramsmith::detail {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;

std::string lower_case(std::string text);
std::string extension_of(const Path& path);

/// As much of a user's text as a message can show, in quotes.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t shown = 40;
  return concat('\'', text.substr(0, shown), text.size() > shown ? "...'" : "'");
}

/// Throws an InputError that says why, if the file cannot be read.
void require_readable(const Path& path);

/// A file's bytes, of which only those that are looked at are read.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> region_;
  std::string_view bytes_;
};

/// Runs a reader, and puts the file's name in front of its complaints.
template <class Reader>
auto naming_file(const Path& path, const Reader& read) {
  try {
    return read();
  } catch (const InputError& error) {
    reject(path.string(), ": ", error.what());
  }
}

}  // namespace gramsmith::detail

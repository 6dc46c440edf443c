#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

using Path = std::filesystem::path;

std::string extension_of(const Path& path);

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

}  // namespace gramsmith::detail

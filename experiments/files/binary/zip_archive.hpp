#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>

struct zip;

namespace gramsmith::detail {

/// Reads a zip file through libzip.
class ZipArchive {
 public:
  explicit ZipArchive(const Path& path);

  [[nodiscard]] const Texts& members() const { return members_; }

  /// A member's bytes, or the first `most` of them. Refuses what would not fit in memory.
  [[nodiscard]] std::string read(const std::string& member, std::uint64_t most = UINT64_MAX) const;

 private:
  std::shared_ptr<zip> archive_;
  Texts members_;
};

/// Members are a name and bytes each, and are stored without compression.
void write_zip(const Path& path, const std::vector<std::pair<std::string, std::string>>& members);

}  // namespace gramsmith::detail

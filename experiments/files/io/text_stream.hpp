#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include <gramsmith/experiments/files/io/bytes.hpp>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's own.

namespace gramsmith::detail {

/// The bytes of a file or a pipe, or of standard input for "-". zlib unpacks them if they are gzip.
/// A format that is known to be no text is refused.
class TextStream {
 public:
  explicit TextStream(const Path& path);

  /// Returns how much of `room` it filled, which is less than all only at the end.
  std::size_t read(std::span<char> room);

 private:
  std::string extension_;
  std::shared_ptr<gzFile_s> file_;
  std::size_t unpacked_ = 0;
};

/// ".csv" for both "a.CSV" and "a.csv.gz".
std::string text_extension_of(const Path& path);

}  // namespace gramsmith::detail

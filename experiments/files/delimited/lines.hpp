#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/io/text_stream.hpp>

namespace gramsmith::detail {

struct LineBatch {
  /// Holds the lines, so that the reader can go on while they are in use.
  std::string text;
  std::vector<std::string_view> lines;
  std::size_t first_number = 0;
};

/// The lines of UTF-8 text, whatever ends them, without a byte-order mark. It holds little more
/// than a line at a time.
class LineReader {
 public:
  explicit LineReader(const Path& path);

  /// Enough of the first lines to tell the layout from. `next` still begins with them.
  [[nodiscard]] const Texts& preview() const { return preview_; }

  /// Valid until the next call.
  std::optional<std::string_view> next();

  /// Fills `batch` with the next lines, of about this many bytes in all. Returns false at the end.
  bool next_batch(std::size_t bytes, LineBatch& batch);

  /// Of the last line, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::optional<std::string_view> from_stream();
  bool fill();

  TextStream stream_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool after_return_ = false;
  Texts preview_;
  std::size_t number_ = 0;
};

/// All of a file of labels, names or pairs.
Texts read_lines(const Path& path);

/// The same, with those that begin with "# " made blank.
Texts read_lines_but_comments(const Path& path);

std::string_view trimmed(std::string_view text);

/// Takes the next run of characters other than spaces and tabs off the front of `text`.
std::string_view take_word(std::string_view& text);

}  // namespace gramsmith::detail

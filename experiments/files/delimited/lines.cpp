#include <algorithm>
#include <utility>

#include <gramsmith/experiments/files/delimited/lines.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
constexpr std::size_t max_line_bytes = 100'000'000;
constexpr std::size_t max_list_bytes = 200'000'000;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

LineReader::LineReader(const Path& path) : stream_(path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  fill();
  position_ = buffer_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  // A few of the longest lines, however many short ones stand above them.
  for (std::size_t bytes = 0, wanted = 2 * chunk_bytes; bytes < wanted;) {
    const auto line = from_stream();
    if (!line) {
      break;
    }
    preview_.emplace_back(*line);
    bytes += line->size() + 1;
    wanted = std::max(wanted, 4 * line->size());
  }
}

bool LineReader::fill() {
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t kept = buffer_.size();
  if (kept > max_line_bytes) {
    reject("has a line longer than the limit of ", max_line_bytes / 1'000'000, " MB");
  }
  buffer_.resize(kept + chunk_bytes);
  const std::size_t count = stream_.read(std::span(buffer_).subspan(kept));
  buffer_.resize(kept + count);
  if (buffer_.find('\0', kept) != std::string::npos) {
    reject("is not UTF-8 text; if it is UTF-16 or an archive, save the table as CSV in UTF-8");
  }
  if (after_return_ || buffer_.find('\r', kept) != std::string::npos) {
    std::size_t end = kept;
    for (const char c : std::string_view(buffer_).substr(kept)) {
      if (!std::exchange(after_return_, c == '\r') || c != '\n') {
        buffer_[end++] = c == '\r' ? '\n' : c;
      }
    }
    buffer_.resize(end);
  }
  return count > 0;
}

std::optional<std::string_view> LineReader::from_stream() {
  std::size_t end = buffer_.find('\n', position_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - position_;
    if (!fill()) {
      if (buffer_.empty()) {
        return std::nullopt;
      }
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  const std::size_t start = std::exchange(position_, end + 1);
  return std::string_view(buffer_).substr(start, end - start);
}

std::optional<std::string_view> LineReader::next() {
  const auto line = number_ < preview_.size() ? std::optional<std::string_view>(preview_[number_])
                                              : from_stream();
  number_ += line ? 1 : 0;
  return line;
}

bool LineReader::next_batch(std::size_t bytes, LineBatch& batch) {
  batch.first_number = number_ + 1;
  batch.lines.assign(
      preview_.begin() + static_cast<std::ptrdiff_t>(std::min(number_, preview_.size())),
      preview_.end());
  if (batch.lines.empty()) {
    while (buffer_.size() - position_ < bytes && fill()) {
    }
    const std::optional<std::string_view> first = from_stream();
    if (!first) {
      return false;
    }
    const auto start = static_cast<std::size_t>(first->data() - buffer_.data());
    const std::size_t end = buffer_.rfind('\n') + 1;
    std::swap(buffer_, batch.text);
    buffer_.assign(batch.text, end);
    position_ = 0;
    for (std::string_view rest = std::string_view(batch.text).substr(start, end - start);
         !rest.empty();) {
      rest.remove_prefix(batch.lines.emplace_back(rest.substr(0, rest.find('\n'))).size() + 1);
    }
  }
  number_ += batch.lines.size();
  return true;
}

Texts read_lines(const Path& path) {
  LineReader reader(path);
  Texts lines;
  std::size_t bytes = 0;
  while (const auto line = reader.next()) {
    bytes += line->size() + 8;
    if (bytes > max_list_bytes) {
      reject("is past the limit of ", max_list_bytes / 1'000'000,
             " MB for labels, names and pairs");
    }
    lines.emplace_back(*line);
  }
  return lines;
}

Texts read_lines_but_comments(const Path& path) {
  Texts lines = read_lines(path);
  std::ranges::replace_if(lines, [](std::string_view line) { return line.starts_with("# "); }, "");
  return lines;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word(std::ranges::find_if_not(text, is_blank), text.end());
  text = {std::ranges::find_if(word, is_blank), word.end()};
  return word.substr(0, word.size() - text.size());
}

}  // namespace gramsmith::detail

#include <algorithm>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

/// Whether the line is a word that opens a quote and then numbers, as in a file of word vectors.
bool is_word_with_quote(std::string_view line) {
  const std::string_view word = take_word(line);
  if (!word.starts_with('"') || line.empty() ||
      (word.ends_with('"') && std::ranges::count(word, '"') % 2 == 0)) {
    return false;
  }
  for (auto next = take_word(line); !next.empty(); next = take_word(line)) {
    if (!parse_number(next)) {
      return false;
    }
  }
  return true;
}

/// Just past the bracket that closes the one in front, or npos.
std::size_t end_of_brackets(std::string_view text) {
  const char closing = text.front() == '(' ? ')' : '}';
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == text.front() ? 1 : 0;
    if (text[at] == closing && --depth == 0) {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::size_t Row::used_width() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) {
    --width;
  }
  return width;
}

bool Row::starts_like_comment() const {
  return !quoted && (cells.front().starts_with('#') || cells.front().starts_with('%'));
}

bool numbered_from(std::size_t first, std::span<const Row> rows) {
  return std::ranges::all_of(
      rows, [&](const Row& row) { return row.cells.front() == std::to_string(first++); });
}

bool RowSplitter::feed(std::string_view line, std::size_t number, Row& row) {
  row_ = &row;
  if (open_line_ == 0) {
    row.line = number;
    row.quoted = trimmed(line).starts_with('"');
    count_ = 0;
  }
  const auto has = [line](char c) { return line.find(c) != std::string_view::npos; };
  brackets_ = (separator_ == ' ' || separator_ == ',') && (has('(') || has('{'));
  if (open_line_ == 0 &&
      ((!has('"') && !brackets_) || (separator_ == ' ' && is_word_with_quote(line)))) {
    cut(line);
  } else if (!parse(line)) {
    return false;
  }
  row.cells.resize(count_);
  return row.used_width() > 0;
}

void RowSplitter::finish() const {
  if (open_line_ != 0) {
    reject("line ", open_line_, " opens a quote that is never closed");
  }
}

void RowSplitter::add(std::string_view cell) {
  if (count_ == row_->cells.size()) {
    row_->cells.emplace_back();
  }
  row_->cells[count_++].assign(trimmed(cell));
}

void RowSplitter::cut(std::string_view line) {
  if (separator_ == ' ') {
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      add(word);
    }
    return;
  }
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator_, start), line.size());
    add(line.substr(start, end - start));
    start = end + 1;
  }
}

/// For a line with brackets or quotes. It may begin or end inside the quotes.
bool RowSplitter::parse(std::string_view line) {
  constexpr std::size_t max_lines_in_cell = 10'000;
  bool quoted = open_line_ != 0;
  lines_open_ = quoted ? lines_open_ + 1 : 0;
  for (bool more = true; more; quoted = false) {
    if (!quoted) {
      line.remove_prefix(blanks_before(line, separator_ == ' '));
      quoted = line.starts_with('"');
      line.remove_prefix(quoted ? 1 : 0);
      text_.clear();
    }
    if (quoted && !take_quoted(line)) {
      text_.push_back('\n');
      open_line_ = row_->line;
      if (lines_open_ > max_lines_in_cell) {
        finish();
      }
      return false;
    }
    const std::size_t end = end_of_cell(line);
    if (quoted || end > 0 || separator_ != ' ') {
      add(quoted ? text_ : line.substr(0, end));
    }
    more = end < line.size();
    line.remove_prefix(more ? end + 1 : end);
  }
  open_line_ = 0;
  return true;
}

std::size_t RowSplitter::end_of_cell(std::string_view line) {
  std::size_t end = 0;
  if (brackets_ && (line.starts_with('(') || line.starts_with('{'))) {
    end = end_of_brackets(line);
    // After one that stays open, no more are sought, which keeps the time linear.
    brackets_ = end != std::string_view::npos;
    end = brackets_ ? end : 0;
  }
  while (end < line.size() && !separates(line[end])) {
    ++end;
  }
  return end;
}

/// Moves text to `text_`, and returns whether it met the closing quote. A quote that neither is
/// doubled nor ends the cell is text.
bool RowSplitter::take_quoted(std::string_view& line) {
  for (auto quote = line.find('"'); quote != std::string_view::npos; quote = line.find('"')) {
    text_.append(line.substr(0, quote));
    line.remove_prefix(quote + 1);
    if (const std::size_t next = blanks_before(line, false);
        next == line.size() || separates(line[next])) {
      return true;
    }
    text_.push_back('"');
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
  }
  text_.append(line);
  return false;
}

bool RowSplitter::separates(char c) const {
  return c == separator_ || (separator_ == ' ' && c == '\t');
}

std::size_t RowSplitter::blanks_before(std::string_view text, bool even_separators) const {
  const auto is_padding = [&](char c) {
    return (c == ' ' || c == '\t') && (even_separators || !separates(c));
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_padding) - text.begin());
}

bool RowReader::next(Row& row) {
  while (const auto line = lines_.next()) {
    if (feed(*line, lines_.number(), row)) {
      return true;
    }
  }
  finish();
  return false;
}

std::vector<Row> RowReader::head() {
  std::vector<Row> rows;
  Row row;
  for (std::size_t cells = 0, wanted = 50'000; cells < wanted && next(row);) {
    cells += row.cells.size();
    wanted = std::max(wanted, 4 * row.cells.size());
    rows.push_back(row);
  }
  return rows;
}

std::vector<Row> split_rows(const Texts& lines, char separator) {
  RowSplitter splitter(separator);
  std::vector<Row> rows;
  Row row;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (splitter.feed(lines[index], index + 1, row)) {
      rows.push_back(row);
    }
  }
  splitter.finish();
  return rows;
}

Texts cells_of(std::string_view line, char separator) {
  Row row;
  return RowSplitter(separator).feed(line, 1, row) ? std::move(row.cells) : Texts();
}

}  // namespace gramsmith::detail

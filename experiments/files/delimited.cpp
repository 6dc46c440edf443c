#include <algorithm>
#include <new>

#include <csv.h>

#include <gramsmith/experiments/files/delimited.hpp>

namespace gramsmith::detail {

/// libcsv reads the rows that have quotes. Cutting the others at each separator is several times
/// faster.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {
    csv_init(&parser_, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter(RowSplitter&&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  RowSplitter& operator=(RowSplitter&&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  /// Returns whether the line completes a row. Until one does, `row` must stay the same object.
  bool feed(std::string_view line, std::size_t number, Row& row) {
    row_ = &row;
    if (open_line_ == 0) {
      row.line = number;
      row.quoted = trimmed(line).starts_with('"');
      count_ = 0;
    }
    if (open_line_ == 0 && line.find('"') == std::string_view::npos) {
      cut(line);
    } else if (!parse(line)) {
      return false;
    }
    row.cells.resize(count_);
    return row.used_width() > 0;
  }

  [[nodiscard]] bool inside_row() const { return open_line_ != 0; }

  void finish() const {
    if (open_line_ != 0) {
      reject("line ", open_line_, " opens a quote that is never closed");
    }
  }

 private:
  void add(std::string_view cell) {
    if (count_ == row_->cells.size()) {
      row_->cells.emplace_back();
    }
    row_->cells[count_++].assign(trimmed(cell));
  }

  void cut(std::string_view line) {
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

  bool parse(std::string_view line) {
    constexpr std::size_t max_lines_in_cell = 10'000;
    text_.assign(line).push_back('\n');
    if (separator_ == ' ') {
      std::ranges::replace(text_, '\t', ' ');
    }
    lines_open_ = open_line_ == 0 ? 0 : lines_open_ + 1;
    open_line_ = row_->line;
    if (csv_parse(&parser_, text_.data(), text_.size(), on_cell, on_row, this) != text_.size()) {
      throw std::bad_alloc();
    }
    if (lines_open_ > max_lines_in_cell) {
      finish();
    }
    return open_line_ == 0;
  }

  static void on_cell(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<RowSplitter*>(context);
    if (text != nullptr || self.separator_ != ' ') {
      self.add({static_cast<const char*>(text), text == nullptr ? 0 : size});
    }
  }

  static void on_row(int /*terminator*/, void* context) {
    static_cast<RowSplitter*>(context)->open_line_ = 0;
  }

  csv_parser parser_{};
  char separator_;
  Row* row_ = nullptr;
  std::size_t count_ = 0;
  /// The line of a row that an open quote keeps from ending, or 0.
  std::size_t open_line_ = 0;
  std::size_t lines_open_ = 0;
  std::string text_;
};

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

bool numbered_from_one(std::span<const Row> rows) {
  std::size_t number = 0;
  return std::ranges::all_of(
      rows, [&](const Row& row) { return row.cells.front() == std::to_string(++number); });
}

RowReader::RowReader(LineReader& lines, char separator)
    : lines_(lines), splitter_(std::make_shared<RowSplitter>(separator)) {}

bool RowReader::next(Row& row) {
  while (const auto line = lines_.next()) {
    if (splitter_->feed(*line, lines_.number(), row)) {
      return true;
    }
  }
  splitter_->finish();
  return false;
}

bool RowReader::feed(std::string_view line, std::size_t number, Row& row) {
  return splitter_->feed(line, number, row);
}

bool RowReader::inside_row() const { return splitter_->inside_row(); }

void RowReader::finish() const { splitter_->finish(); }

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

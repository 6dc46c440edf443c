#include <algorithm>
#include <new>

#include <csv.h>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {
namespace {

/// libcsv, fed a line at a time so that each row knows where it began.
class Splitter {
 public:
  explicit Splitter(char separator) : by_space_(separator == ' ') {
    csv_init(&parser_, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  Splitter(const Splitter&) = delete;
  Splitter(Splitter&&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  Splitter& operator=(Splitter&&) = delete;
  ~Splitter() { csv_free(&parser_); }

  void feed(std::string_view line) {
    ++line_;
    if (row_.line == 0 && line.find_first_not_of(" \t") != std::string_view::npos) {
      row_.line = line_;
    }
    std::string text = std::string(line) + '\n';
    if (by_space_) {
      std::ranges::replace(text, '\t', ' ');
    }
    if (csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this) != text.size()) {
      throw std::bad_alloc();
    }
  }

  std::vector<Row> finish() {
    csv_fini(&parser_, on_cell, on_row, this);
    return std::move(rows_);
  }

 private:
  static void on_cell(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<Splitter*>(context);
    if (text == nullptr && self.by_space_) {
      return;
    }
    std::string cell = text == nullptr ? "" : std::string(static_cast<const char*>(text), size);
    cell.erase(cell.find_last_not_of(" \t") + 1).erase(0, cell.find_first_not_of(" \t"));
    self.row_.cells.push_back(std::move(cell));
  }

  static void on_row(int /*terminator*/, void* context) {
    auto& self = *static_cast<Splitter*>(context);
    if (!std::ranges::all_of(self.row_.cells, &std::string::empty)) {
      self.rows_.push_back(std::move(self.row_));
    }
    self.row_ = {};
  }

  csv_parser parser_{};
  bool by_space_;
  std::size_t line_ = 0;
  Row row_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> split_rows(const std::vector<std::string_view>& lines, char separator) {
  Splitter splitter(separator);
  for (const std::string_view line : lines) {
    splitter.feed(line);
  }
  return splitter.finish();
}

char detect_separator(const std::vector<std::string_view>& lines) {
  std::vector<std::string_view> sample;
  for (std::size_t i = 0; i < lines.size(); i += 1 + (lines.size() / 100)) {
    sample.push_back(lines[i]);
  }
  // Counting characters, "1,5;2,5" is two numbers rather than "1", "5;2" and "5".
  char best = ',';
  std::size_t most = 0;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    std::size_t digits = 0;
    for (const Row& row : split_rows(sample, separator)) {
      for (const std::string& cell : row.cells) {
        digits += row.cells.size() > 1 && parse_cell(cell) ? cell.size() : 0;
      }
    }
    if (digits > most) {
      best = separator;
      most = digits;
    }
  }
  return best;
}

}  // namespace gramsmith::detail

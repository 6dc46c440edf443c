#include <algorithm>
#include <new>

#include <csv.h>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/framework/errors.hpp>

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

  /// The line of a row that an open quote keeps from ending, or 0.
  [[nodiscard]] std::size_t unfinished_line() const { return row_.line; }

  std::vector<Row> take_rows() { return std::move(rows_); }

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

/// How well a separator reads some lines.
struct Trial {
  char separator;
  /// Counting characters, "1,5;2,5" is two numbers rather than "1", "5;2" and "5".
  std::size_t digits = 0;
  /// Rows with numbers, and with no space outside their words.
  std::size_t clean_rows = 0;
};

bool needs_splitting_at_spaces(const std::string& cell) {
  return cell.find_first_of(" \t") != std::string::npos && !has_letter(cell);
}

Trial try_separator(const std::vector<std::string_view>& lines, char separator) {
  Trial trial{separator};
  for (const std::string_view line : lines) {
    const std::vector<std::string> cells = cells_of(line, separator);
    std::size_t digits = 0;
    for (const std::string& cell : cells) {
      digits += cells.size() > 1 && parse_cell(cell) ? cell.size() : 0;
    }
    trial.digits += digits;
    trial.clean_rows +=
        digits > 0 && std::ranges::none_of(cells, needs_splitting_at_spaces) ? 1 : 0;
  }
  return trial;
}

}  // namespace

std::vector<Row> split_rows(const std::vector<std::string_view>& lines, char separator) {
  Splitter splitter(separator);
  for (const std::string_view line : lines) {
    splitter.feed(line);
  }
  if (splitter.unfinished_line() != 0) {
    reject("line ", splitter.unfinished_line(), " opens a quote that is never closed");
  }
  return splitter.take_rows();
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
  Splitter splitter(separator);
  splitter.feed(line);
  std::vector<Row> rows = splitter.take_rows();
  return rows.empty() ? std::vector<std::string>() : std::move(rows.front().cells);
}

char detect_separator(const std::vector<std::string_view>& lines) {
  std::vector<std::string_view> sample;
  for (std::size_t i = 0; i < lines.size(); i += 1 + (lines.size() / 100)) {
    sample.push_back(lines[i]);
  }
  Trial best{','};
  for (const char separator : {'\t', ';', ',', '|'}) {
    const Trial trial = try_separator(sample, separator);
    best = trial.digits > best.digits ? trial : best;
  }
  // Spaces also stand inside names such as "Sample 12", where they would set free a false number.
  const Trial spaces = try_separator(sample, ' ');
  const bool settled = 2 * best.clean_rows > spaces.clean_rows;
  return !settled && spaces.digits > best.digits ? ' ' : best.separator;
}

}  // namespace gramsmith::detail

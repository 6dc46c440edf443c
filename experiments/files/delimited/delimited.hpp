#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/delimited/lines.hpp>

// A space as the separator stands for any run of spaces and tabs. Spaces and commas do not separate
// inside a cell's opening brackets, as in NetworkX's (0, 1) and {'weight': 2}.
namespace gramsmith::detail {

/// Unquoted, trimmed cells, at least one of which is not empty.
struct Row {
  /// Where it begins, from 1.
  std::size_t line = 0;
  Texts cells;
  /// Whether it begins with a quote, and so is no comment.
  bool quoted = false;

  /// Empty past the row's end.
  [[nodiscard]] std::string_view at(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  /// Without trailing empty cells.
  [[nodiscard]] std::size_t used_width() const;
  [[nodiscard]] bool starts_like_comment() const;
};

/// Whether the rows begin with their numbers, as R counts them from 1 and pandas from 0.
bool numbered_from(std::size_t first, std::span<const Row> rows);

/// Makes rows of the lines that it is given. A quote left open is an InputError.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {}

  [[nodiscard]] char separator() const { return separator_; }

  /// Returns whether the line completes a row. Until one does, `row` must stay the same object.
  bool feed(std::string_view line, std::size_t number, Row& row);

  /// Whether a quote carries the last row over to the next line.
  [[nodiscard]] bool inside_row() const { return open_line_ != 0; }

  /// After the last line.
  void finish() const;

 private:
  void add(std::string_view cell);
  void cut(std::string_view line);
  bool parse(std::string_view line);
  std::size_t end_of_cell(std::string_view line);
  bool take_quoted(std::string_view& line);
  [[nodiscard]] bool separates(char c) const;
  [[nodiscard]] std::size_t blanks_before(std::string_view text, bool even_separators) const;

  char separator_;
  bool brackets_ = false;
  Row* row_ = nullptr;
  std::size_t count_ = 0;
  /// The line of a row that an open quote keeps from ending, or 0.
  std::size_t open_line_ = 0;
  std::size_t lines_open_ = 0;
  std::string text_;
};

/// A splitter that takes its lines from a file.
class RowReader : public RowSplitter {
 public:
  RowReader(LineReader& lines, char separator) : RowSplitter(separator), lines_(lines) {}

  [[nodiscard]] LineReader& lines() const { return lines_; }

  /// Reuses the memory of `row`. Returns false at the end.
  bool next(Row& row);

  /// The next rows, as many as it takes to tell a table's layout.
  std::vector<Row> head();

 private:
  LineReader& lines_;
};

std::vector<Row> split_rows(const Texts& lines, char separator);

/// The cells of one line, or none if it leaves a quote open.
Texts cells_of(std::string_view line, char separator);

}  // namespace gramsmith::detail

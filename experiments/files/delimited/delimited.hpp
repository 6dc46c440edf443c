#pragma once

#include <cstddef>
#include <memory>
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

class RowSplitter;

/// A quote left open is an InputError.
class RowReader {
 public:
  RowReader(LineReader& lines, char separator);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] LineReader& lines() const { return lines_; }

  /// Reuses the memory of `row`. Returns false at the end.
  bool next(Row& row);

  /// The next rows, as many as it takes to tell a table's layout.
  std::vector<Row> head();

  /// For a caller that takes the lines itself. Returns whether this one completes `row`, which must
  /// stay the same object.
  bool feed(std::string_view line, std::size_t number, Row& row);

  /// Whether a quote carries the last row over to the next line.
  [[nodiscard]] bool inside_row() const;

  /// After the last line that was fed.
  void finish() const;

 private:
  LineReader& lines_;
  char separator_;
  std::shared_ptr<RowSplitter> splitter_;
};

std::vector<Row> split_rows(const Texts& lines, char separator);

/// The cells of one line, or none if it leaves a quote open.
Texts cells_of(std::string_view line, char separator);

}  // namespace gramsmith::detail

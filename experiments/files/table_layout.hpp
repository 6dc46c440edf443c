#pragma once

#include <span>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/storage.hpp>

namespace gramsmith::detail {

/// The first rows of a table, of one width, with titles, comments and trailing separators gone.
struct TableLayout {
  /// Empty, or one name for each column.
  std::vector<std::string> header;
  std::vector<Row> rows;
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t width() const { return rows.front().cells.size(); }

  /// Whether any row below the first has a number in this column.
  [[nodiscard]] bool has_numbers(std::size_t column) const;

  /// Whether the rows begin with these cells, as far as the rows go.
  [[nodiscard]] bool first_column_repeats(std::span<const std::string> cells) const;
};

/// A full row whose first cell is "#7" or "#N/A" is data, and one that starts "#,x,y" a header.
/// A comment that could be a point gets a note.
bool is_comment(const Row& row, std::size_t width, Texts& notes);

void require_width(const Row& row, std::size_t width);

TableLayout find_layout(std::vector<Row> rows, char separator, const LabelColumn& label_column);

}  // namespace gramsmith::detail

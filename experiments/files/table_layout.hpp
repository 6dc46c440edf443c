#pragma once

#include <string>
#include <vector>

#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/delimited.hpp>

namespace gramsmith::detail {

/// Rows of one width, with titles, comments and trailing separators gone.
struct TableLayout {
  /// Empty, or one name for each column.
  std::vector<std::string> header;
  std::vector<Row> rows;
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t width() const { return rows.front().cells.size(); }

  /// Whether any row below the first has a number in this column.
  [[nodiscard]] bool has_numbers(std::size_t column) const;
};

/// A first row that holds the label column's name is a header, whatever else it holds.
TableLayout find_layout(std::vector<Row> rows, const LabelColumn& label_column);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/delimited/point_ids.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// The first rows of delimited text, with titles and comments gone and the header set apart.
struct Layout {
  char separator = ',';
  std::size_t width = 0;
  /// Empty, or one name for each column.
  Texts header{};
  std::vector<Row> rows{};
  Texts notes{};

  /// Whether the rows begin with these cells, as far as the rows go.
  [[nodiscard]] bool first_column_repeats(std::span<const std::string> cells) const;
};

/// The names in the comment right above line `body`, if there is one for each of `width` columns.
/// NumPy and SNAP write their headers so.
std::optional<Texts> header_in_comment(std::span<const Row> rows, std::size_t body,
                                       std::size_t width);

/// Tab, semicolon, comma, bar or space: the one that cuts the lines most cleanly. In a file about
/// known `points`, it must first of all set their ids free.
char find_separator(const Texts& lines, const PointIds* points = nullptr);

/// A full row whose first cell is "#7" or "#N/A" is data, and one that starts "#,x,y" a header.
/// Among `named` rows, "#" alone is a name too. A comment that could be a point gets a note.
bool is_comment(const Row& row, std::size_t width, bool named, Texts& notes);

void require_width(const Row& row, std::size_t width);

/// The layout of rows of numbers. Each has the layout's width.
Layout find_table_layout(std::vector<Row> rows, char separator, const LabelColumn& label_column);

/// A number, or a mark for a missing one.
bool is_value(const std::string& cell);

/// A first row that holds the label column's name is a header, whatever else it holds.
bool starts_with_header(const Layout& table, const LabelColumn& label_column);

/// Whether a first row of numbers rises, and lies far from the others in every column.
bool might_be_header(const Layout& table);

// The layout of files whose rows name points. Their rows need hold no number, so a heading is told
// by naming no point. The layout has no rows if none can be data.

/// A full row that begins like `#7` is an edge.
bool is_edge_comment(const Row& row, std::size_t width);

Layout find_edge_layout(std::vector<Row> rows, char separator);

/// For rows that begin with this many of the known points: one in a label file, and two in pairs.
Layout find_point_layout(const Texts& lines, const PointIds& points, std::size_t per_row);

}  // namespace gramsmith::detail

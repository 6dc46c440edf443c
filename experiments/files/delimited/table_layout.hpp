#pragma once

#include <vector>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// A full row whose first cell is "#7" or "#N/A" is data, and one that starts "#,x,y" a header.
/// Among `named` rows, "#" alone is a name too. A comment that could be a point gets a note.
bool is_comment(const Row& row, std::size_t width, bool named, Texts& notes);

void require_width(const Row& row, std::size_t width);

/// The layout of rows of numbers. Each has the layout's width.
Layout find_table_layout(std::vector<Row> rows, char separator, const LabelColumn& label_column);

}  // namespace gramsmith::detail

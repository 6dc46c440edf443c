#pragma once

#include <string>

#include <gramsmith/experiments/files/delimited/table_layout.hpp>

namespace gramsmith::detail {

/// A number, or a mark for a missing one.
bool is_value(const std::string& cell);

/// A first row that holds the label column's name is a header, whatever else it holds.
bool starts_with_header(const Layout& table, const LabelColumn& label_column);

/// Whether a first row of numbers rises, and lies far from the others in every column.
bool might_be_header(const Layout& table);

}  // namespace gramsmith::detail

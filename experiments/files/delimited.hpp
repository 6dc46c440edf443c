#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gramsmith::detail {

struct Row {
  /// From 1.
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// Splits lines into unquoted, trimmed cells, and leaves out rows with nothing in them. A space as
/// the separator stands for any run of spaces and tabs. A quote left open is an InputError.
std::vector<Row> split_rows(const std::vector<std::string_view>& lines, char separator);

/// The cells of one line, or none if it leaves a quote open.
std::vector<std::string> cells_of(std::string_view line, char separator);

/// Of tab, semicolon, comma and bar, the one that turns most of the text into numbers. A space, if
/// that one fails on most rows and spaces do better.
char detect_separator(const std::vector<std::string_view>& lines);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>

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

}  // namespace gramsmith::detail

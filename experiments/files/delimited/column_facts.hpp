#pragma once

#include <cstddef>
#include <span>

#include <gramsmith/experiments/files/delimited/delimited.hpp>

namespace gramsmith::detail {

/// With fewer rows, values count up or lie in a narrow range by chance.
inline constexpr std::size_t rows_to_show_a_pattern = 10;

/// What the first rows hold in one column. Missing cells count as none of these.
struct ColumnFacts {
  std::size_t rows = 0;
  /// With truth values, unless there are other words too.
  std::size_t numbers = 0;
  std::size_t fractions = 0;
  std::size_t dates = 0;
  /// Such as "1 234".
  std::size_t unreadable_numbers = 0;
  std::size_t words = 0;
  /// How many different cells there are. Not counted in a column with fractions and no words.
  std::size_t different = 0;
  /// Whether each cell is a number above the one before.
  bool rising = false;
  /// Whether the cells are consecutive whole numbers, in any order.
  bool consecutive = false;
  /// Whether all numbers could be Unix times, from seconds to nanoseconds.
  bool unix_times = false;
  /// Whether all numbers could be the day counts that spreadsheets keep for dates.
  bool day_counts = false;
  /// Whether all numbers are dates like 20241231, and not all the same.
  bool packed_dates = false;

  [[nodiscard]] bool is_text() const { return words + dates + unreadable_numbers > numbers; }
  [[nodiscard]] bool is_whole() const { return !is_text() && numbers > 0 && fractions == 0; }
};

ColumnFacts facts_of(std::span<const Row> rows, std::size_t column);

}  // namespace gramsmith::detail

#include <algorithm>
#include <array>

#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {

namespace {

/// Words that a sentence has and a header has not.
bool is_function_word(const std::string& word) {
  constexpr auto words = std::to_array<std::string_view>(
      {"the", "by", "of", "with", "without", "for", "in", "on", "is", "are", "and", "not", "per"});
  return std::ranges::count(words, lower_case(word)) > 0;
}

}  // namespace

bool Layout::first_column_repeats(std::span<const std::string> cells) const {
  return rows.size() <= cells.size() &&
         std::ranges::equal(rows, cells.first(rows.size()), {},
                            [](const Row& row) { return row.cells.front(); });
}

std::optional<Texts> header_in_comment(std::span<const Row> rows, std::size_t body,
                                       std::size_t width) {
  const auto below = std::ranges::find(rows, body, &Row::line);
  if (below == rows.begin() || below == rows.end() || !std::prev(below)->starts_like_comment() ||
      width < 2) {
    return std::nullopt;
  }
  Texts names = std::prev(below)->cells;
  names.resize(std::prev(below)->used_width());
  names.front().erase(0, names.front().find_first_not_of("#% \t"));
  if (names.front().empty()) {
    names.erase(names.begin());
  }
  // NumPy takes the header as one text, whose separator need not be that of the rows.
  for (const char separator : {',', ' '}) {
    if (names.size() == 1) {
      names = cells_of(std::string(names.front()), separator);
    }
  }
  const bool are_names = names.size() == width && std::ranges::none_of(names, [](const auto& name) {
                           return name.empty() || parse_cell(name) || is_function_word(name);
                         });
  return are_names ? std::optional(names) : std::nullopt;
}

}  // namespace gramsmith::detail

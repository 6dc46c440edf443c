#include <algorithm>

#include <gramsmith/experiments/files/delimited.hpp>
#include <gramsmith/experiments/files/numbers.hpp>
#include <gramsmith/experiments/files/separator.hpp>

namespace gramsmith::detail {
namespace {

using Sample = std::vector<std::string_view>;

/// Up to a hundred lines from all over. Comments count only where there is nothing else.
Sample sample_of(const Texts& lines) {
  Sample all(lines.begin(), lines.end());
  std::erase_if(all, [](std::string_view line) { return trimmed(line).empty(); });
  const auto is_remark = [](std::string_view line) {
    return line.starts_with("# ") || line.starts_with("% ");
  };
  if (!std::ranges::all_of(all, is_remark)) {
    std::erase_if(all, is_remark);
  }
  Sample sample;
  for (std::size_t i = 0; i < all.size(); i += 1 + (all.size() / 100)) {
    sample.push_back(all[i]);
  }
  return sample;
}

/// How well a separator reads some lines.
struct Trial {
  char separator;
  /// Counting characters, "1,5;2,5" is two numbers rather than "1", "5;2" and "5".
  std::size_t digits = 0;
  /// Rows with numbers, and with no space outside their words.
  std::size_t clean_rows = 0;
};

bool needs_splitting_at_spaces(const std::string& cell) {
  return cell.find_first_of(" \t") != std::string::npos && !has_letter(cell);
}

Trial try_separator(const Sample& lines, char separator) {
  Trial trial{separator};
  for (const std::string_view line : lines) {
    const Texts cells = cells_of(line, separator);
    std::size_t digits = 0;
    for (const std::string& cell : cells) {
      digits += cells.size() > 1 && parse_cell(cell) ? cell.size() : 0;
    }
    trial.digits += digits;
    trial.clean_rows +=
        digits > 0 && std::ranges::none_of(cells, needs_splitting_at_spaces) ? 1 : 0;
  }
  return trial;
}

bool splits_into_pair(std::string_view line, char separator) {
  const Row row{0, cells_of(line, separator)};
  if (row.used_width() < 2) {
    return false;
  }
  if (separator != ' ') {
    return std::none_of(row.cells.begin(), row.cells.begin() + 2, needs_splitting_at_spaces);
  }
  return (row.cells[0] + row.cells[1]).find_first_of(",;|") == std::string::npos &&
         (row.cells.size() == 2 || line.starts_with('"') || parse_cell(row.cells[2]) ||
          row.cells[2].starts_with('{'));
}

}  // namespace

char separator_of_numbers(const Texts& lines) {
  const Sample sample = sample_of(lines);
  Trial best{','};
  for (const char separator : {'\t', ';', ',', '|'}) {
    const Trial trial = try_separator(sample, separator);
    best = trial.digits > best.digits ? trial : best;
  }
  // Spaces also stand inside names such as "Sample 12", where they would set free a false number.
  const Trial spaces = try_separator(sample, ' ');
  const bool settled = 2 * best.clean_rows > spaces.clean_rows;
  return !settled && spaces.digits > best.digits ? ' ' : best.separator;
}

char separator_of_pairs(const Texts& lines) {
  const Sample sample = sample_of(lines);
  const auto pairs_under = [&](char separator) {
    return std::ranges::count_if(
        sample, [=](std::string_view line) { return splits_into_pair(line, separator); });
  };
  const std::initializer_list<char> separators{'\t', ' ', ';', ',', '|'};
  const auto most = pairs_under(std::ranges::max(separators, {}, pairs_under));
  if (most == 0) {
    return ' ';
  }
  // The order settles what several split alike, and a title or two does not upset it.
  return *std::ranges::find_if(
      separators, [&](char separator) { return 3 * pairs_under(separator) >= 2 * most; });
}

}  // namespace gramsmith::detail

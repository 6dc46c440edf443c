#include <algorithm>
#include <array>
#include <span>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/delimited/layout.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {
namespace {

using Sample = std::vector<std::string_view>;

/// Comments count only where there is nothing else.
Sample lines_with_cells(const Texts& lines) {
  Sample all(lines.begin(), lines.end());
  std::erase_if(all, [](std::string_view line) {
    return line.find_first_not_of(" \t,;|") == std::string_view::npos;
  });
  const auto is_remark = [](std::string_view line) {
    return line.starts_with("# ") || line.starts_with("% ");
  };
  if (!std::ranges::all_of(all, is_remark)) {
    std::erase_if(all, is_remark);
  }
  return all;
}

/// Up to fifty lines of the lower half, where no title stands.
Sample sample_of(const Sample& all) {
  Sample sample;
  for (std::size_t i = all.size() / 2; i < all.size(); i += 1 + (all.size() / 100)) {
    sample.push_back(all[i]);
  }
  return sample;
}

/// As in "a b 0,5", and unlike in "name,x" or "Sample 1,5".
bool commas_are_decimal(std::string_view line) {
  for (std::size_t index = 0; !line.empty(); ++index) {
    const std::string_view word = take_word(line);
    if (word.find(',') != std::string_view::npos &&
        (index < 2 || word.ends_with(',') || !parse_cell(word))) {
      return false;
    }
  }
  return true;
}

/// Whether text that is no number still holds another separator's work.
bool is_badly_cut(const std::string& cell, char separator) {
  const auto count = [&](char c) { return std::ranges::count(cell, c); };
  if (separator == ',' && (count('(') != count(')') || count('{') != count('}'))) {
    return true;
  }
  if (cell.starts_with('(') || cell.starts_with('{')) {
    return false;
  }
  if (separator == ' ') {
    return cell.find_first_of(",;|") != std::string::npos;
  }
  const std::size_t blank = cell.find_last_of(" \t");
  if (blank == std::string::npos || is_date(cell)) {
    return false;
  }
  // Names such as "Sample 12" end in a whole number, and seldom in another.
  const std::string_view last = std::string_view(cell).substr(blank + 1);
  return !has_letter(cell) || cell.find('\t') != std::string::npos ||
         (parse_number(last) && !parse_count(last));
}

/// How well a separator reads some lines.
struct Trial {
  char separator;
  std::size_t cut_rows = 0;
  std::size_t clean_rows = 0;
  std::size_t known_rows = 0;
  /// Counting characters, "1,5;2,5" is two numbers rather than "1", "5;2" and "5".
  std::size_t digits = 0;
};

Trial try_separator(const Sample& lines, char separator, const PointIds* points) {
  Trial trial{separator};
  for (const std::string_view line : lines) {
    const Texts cells = cells_of(line, separator);
    if (cells.size() < 2) {
      continue;
    }
    std::size_t numbers = 0;
    std::size_t faults = 0;
    for (const std::string& cell : cells) {
      const bool number = parse_value(cell).has_value();
      numbers += number ? 1 : 0;
      trial.digits += number ? cell.size() : 0;
      faults += !number && is_badly_cut(cell, separator) ? 1 : 0;
    }
    // In front of several numbers, a name may hold anything.
    const bool named = numbers > 1 && numbers + 1 == cells.size() && has_letter(cells.front());
    ++trial.cut_rows;
    trial.clean_rows += faults == 0 || (named && separator == ' ') ? 1 : 0;
    trial.known_rows += points != nullptr && points->contains(cells.front()) ? 1 : 0;
  }
  return trial;
}

}  // namespace

char find_separator(const Texts& lines, const PointIds* points) {
  const Sample all = lines_with_cells(lines);
  const Sample sample = sample_of(all);
  std::vector<Trial> trials;
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (separator != ',' || !std::ranges::all_of(all, commas_are_decimal)) {
      trials.push_back(try_separator(sample, separator, points));
    }
  }
  const std::size_t most = std::ranges::max(trials, {}, &Trial::cut_rows).cut_rows;
  std::erase_if(trials, [&](const Trial& trial) { return 2 * trial.cut_rows < most; });
  // The first of equals wins.
  const Trial best = std::ranges::max(
      trials, {}, [](const Trial& trial) { return std::pair(trial.known_rows, trial.digits); });
  const Trial spaces = try_separator(sample, ' ', points);
  if (spaces.cut_rows == 0) {
    return best.cut_rows > 0 ? best.separator : ',';
  }
  if ((best.known_rows > 0) != (spaces.known_rows > 0)) {
    return best.known_rows > 0 ? best.separator : ' ';
  }
  // Spaces also stand inside names, so they must do much better.
  const bool only_spaces_read = best.digits == 0 && spaces.digits > 0 && spaces.clean_rows > 0;
  const bool spaces_cleaner = spaces.clean_rows > 0 && 2 * best.clean_rows <= spaces.clean_rows;
  const bool more_digits = best.clean_rows == 0 && spaces.digits > best.digits;
  return best.cut_rows == 0 || more_digits ||
                 (spaces_cleaner && (best.separator != '\t' || spaces.digits > best.digits)) ||
                 (only_spaces_read && best.separator == '|')
             ? ' '
             : best.separator;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <array>
#include <cmath>
#include <fast_float/fast_float.h>

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/delimited/plain_rows.hpp>
#include <gramsmith/experiments/files/io/cell_values.hpp>
#include <gramsmith/experiments/files/io/parallel.hpp>

namespace gramsmith::detail {
namespace {

/// Takes numbers such as "-12.5," off the front of `rest` for as long as they come, up to `most`,
/// and returns how many. With 15 digits or fewer, one division rounds correctly.
std::size_t take_short_numbers(std::string_view& rest, char mark, char separator, std::size_t most,
                               double* values) {
  static constexpr std::array<double, 16> tens{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const std::size_t final_separator = rest.rfind(separator);
  const char* start = rest.data();
  // The last separator ends every run of digits before it.
  const char* last = final_separator == std::string_view::npos ? start : start + final_separator;
  std::size_t count = 0;
  for (; count < most && start < last; ++count) {
    const int minus = static_cast<int>(*start == '-');
    const char* at = start + minus;
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
      const char* first = at;
      for (; static_cast<unsigned char>(*at - '0') < 10; ++at) {
        digits = (10 * digits) + static_cast<unsigned char>(*at - '0');
      }
      return at - first;
    };
    const std::ptrdiff_t whole = take_digits();
    at += *at == mark ? 1 : 0;
    const std::ptrdiff_t decimals = take_digits();
    if (*at != separator || whole == 0 || whole + decimals > 15) {
      break;
    }
    values[count] =
        static_cast<double>(static_cast<std::int64_t>(digits)) / tens[decimals] * (1 - (2 * minus));
    start = at + 1;
  }
  rest.remove_prefix(start - rest.data());
  return count;
}

}  // namespace

bool is_stray_number(std::string_view cell, std::size_t column) {
  return column == 0 ? parse_cell(cell).has_value() : is_meant_as_number(cell);
}

PlainRows::PlainRows(const Columns& columns, char separator, const NumberStyle& style)
    : columns_(columns),
      places_(columns.width()),
      runs_(columns.width()),
      features_(columns.features().size()),
      separator_(separator),
      style_(style) {
  for (std::size_t place = 0; place < features_; ++place) {
    places_[columns.features()[place]] = place;
  }
  for (std::size_t column = columns.width() - 1; column-- > 0;) {
    if (columns.role(column) == Role::feature) {
      runs_[column] = 1 + (places_[column + 1] == places_[column] + 1 ? runs_[column + 1] : 0);
    }
  }
}

const std::vector<PlainRow>& PlainRows::parse(std::span<const std::string_view> lines) {
  // A line has room only for as many numbers as it has characters, which bounds their memory too.
  std::vector<std::size_t> full;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].size() >= features_) {
      full.push_back(index);
    }
  }
  values_.resize(full.size() * features_);
  rows_.assign(lines.size(), {});
  share_among_cores(full.size(), features_, [&](std::size_t first, std::size_t end) {
    for (std::size_t k = first; k < end; ++k) {
      PlainRow& row = rows_[full[k]];
      double* values = &values_[k * features_];
      row.values = parse_line(lines[full[k]], values, row) ? values : nullptr;
    }
  });
  return rows_;
}

bool PlainRows::parse_line(std::string_view rest, double* values, PlainRow& row) const {
  const std::size_t width = columns_.width();
  const bool check_point = !style_.expects_point() && rest.find('.') != std::string_view::npos;
  const char mark = style_.expects_comma() && separator_ != ',' ? ',' : '.';
  const bool mostly_short = !check_point && rest.size() < 14 * width;
  for (std::size_t column = 0; column < width; ++column) {
    if (mostly_short && runs_[column] > 0) {
      column += take_short_numbers(rest, mark, separator_, runs_[column], values + places_[column]);
    }
    skip_padding(rest);
    if (column == 0 && (rest.starts_with('#') || rest.starts_with('%'))) {
      return false;
    }
    std::string_view cell;
    const Role role = columns_.role(column);
    if (!(role == Role::feature ? take_number(rest, check_point, values[places_[column]])
                                : take_cell(rest, cell)) ||
        (role == Role::text && is_stray_number(cell, column)) ||
        !take_separator(rest, column + 1 == width)) {
      return false;
    }
    if (role == Role::id || role == Role::label) {
      (role == Role::id ? row.name : row.label) = cell;
    }
  }
  return true;
}

// Inlined, fast_float is faster than std::from_chars, and it knows decimal commas.
inline bool PlainRows::take_number(std::string_view& rest, bool check_point, double& value) const {
  const bool quoted = rest.starts_with('"');
  const char* first = rest.data() + (quoted ? 1 : 0);
  const char* last = rest.data() + rest.size();
  const bool comma = style_.expects_comma() && (quoted || separator_ != ',');
  const auto [end, error] = fast_float::from_chars_advanced(
      first, last, value,
      fast_float::parse_options(fast_float::chars_format::general, comma ? ',' : '.'));
  if (error != std::errc()) {
    return take_truth(rest, value);
  }
  rest = {end, last};
  if (!std::isfinite(value) || (quoted && !rest.starts_with('"'))) {
    return false;
  }
  rest.remove_prefix(quoted ? 1 : 0);
  return !check_point || std::find(first, end, '.') == end;
}

bool PlainRows::take_truth(std::string_view& rest, double& value) const {
  std::string_view cell;
  value = take_cell(rest, cell) ? parse_truth(cell).value_or(NAN) : NAN;
  return !std::isnan(value);
}

bool PlainRows::take_cell(std::string_view& rest, std::string_view& cell) const {
  if (rest.starts_with('(') || rest.starts_with('{')) {
    return false;
  }
  if (rest.starts_with('"')) {
    const std::size_t close = rest.find('"', 1);
    cell = trimmed(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    return close != std::string_view::npos && cell.find('\t') == std::string_view::npos;
  }
  if (separator_ == ' ') {
    cell = take_word(rest);
    return !cell.empty();
  }
  cell = rest.substr(0, rest.find(separator_));
  rest.remove_prefix(cell.size());
  cell = trimmed(cell);
  return true;
}

inline bool PlainRows::take_separator(std::string_view& rest, bool last) const {
  const std::size_t before = rest.size();
  skip_padding(rest);
  if (last) {
    return rest.find_first_not_of(separator_) == std::string_view::npos;
  }
  if (separator_ == ' ' || !rest.starts_with(separator_)) {
    return separator_ == ' ' && rest.size() < before;
  }
  rest.remove_prefix(1);
  return true;
}

inline void PlainRows::skip_padding(std::string_view& rest) const {
  while (rest.starts_with(' ') || (rest.starts_with('\t') && separator_ != '\t')) {
    rest.remove_prefix(1);
  }
}

}  // namespace gramsmith::detail

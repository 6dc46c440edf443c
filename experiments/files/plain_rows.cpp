#include <algorithm>
#include <charconv>
#include <future>
#include <thread>

#include <gramsmith/experiments/files/lines.hpp>
#include <gramsmith/experiments/files/plain_rows.hpp>

namespace gramsmith::detail {

PlainRows::PlainRows(const Columns& columns, char separator, const DecimalMarks& marks)
    : uses_(columns.header.size(), Use::none),
      features_(columns.features.size()),
      separator_(separator),
      marks_(marks) {
  for (const std::size_t column : columns.features) {
    uses_[column] = Use::feature;
  }
  if (columns.names) {
    uses_[*columns.names] = Use::name;
  }
  if (columns.labels) {
    uses_[*columns.labels] = Use::label;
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
  const std::size_t parts = std::clamp<std::size_t>(
      values_.size() / 10'000, 1, std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  const auto parse_part = [&](std::size_t part) {
    for (std::size_t k = full.size() * part / parts; k < full.size() * (part + 1) / parts; ++k) {
      PlainRow& row = rows_[full[k]];
      double* values = &values_[k * features_];
      row.values = parse_line(lines[full[k]], values, row) ? values : nullptr;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t part = 1; part < parts; ++part) {
    helpers.push_back(std::async(parse_part, part));
  }
  parse_part(0);
  std::ranges::for_each(helpers, &std::future<void>::get);
  return rows_;
}

bool PlainRows::parse_line(std::string_view rest, double* values, PlainRow& row) const {
  const bool check_point = !marks_.expects_point() && rest.find('.') != std::string_view::npos;
  for (std::size_t column = 0; column < uses_.size(); ++column) {
    skip_padding(rest);
    if (column == 0 && (rest.starts_with('#') || rest.starts_with('%'))) {
      return false;
    }
    std::string_view cell;
    const Use use = uses_[column];
    if (!(use == Use::feature ? take_number(rest, check_point, *values++)
                              : take_cell(rest, cell)) ||
        (use == Use::none && is_meant_as_number(cell, column)) ||
        !take_separator(rest, column + 1 == uses_.size())) {
      return false;
    }
    if (use == Use::name || use == Use::label) {
      (use == Use::name ? row.name : row.label) = cell;
    }
  }
  return true;
}

inline bool PlainRows::take_number(std::string_view& rest, bool check_point, double& value) const {
  std::string_view cell;
  if (!marks_.expects_comma() && !rest.starts_with('"')) {
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    cell = {rest.data(), end};
    rest.remove_prefix(cell.size());
    value = error == std::errc() ? value : NAN;
  } else if (take_cell(rest, cell)) {
    value = (marks_.expects_comma() ? parse_cell(cell) : parse_number(cell)).value_or(NAN);
  }
  return !cell.empty() && std::isfinite(value) &&
         !(check_point && cell.find('.') != std::string_view::npos);
}

bool PlainRows::take_cell(std::string_view& rest, std::string_view& cell) const {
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

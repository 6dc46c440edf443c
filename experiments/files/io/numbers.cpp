#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>

namespace gramsmith::detail {

std::optional<double> parse_cell(std::string_view text) {
  if (const auto number = parse_number(text); number || text.find(',') == std::string_view::npos) {
    return number;
  }
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole ? std::optional(count) : std::nullopt;
}

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return std::isalpha(c) != 0; });
}

double number_on_line(std::string_view text, std::size_t line) {
  const auto number = parse_number(text);
  if (!number || !std::isfinite(*number)) {
    reject("line ", line, ": ", excerpt(text), " is not a finite number");
  }
  return *number;
}

std::uint64_t count_on_line(std::string_view text, std::size_t line) {
  const auto count = parse_count(text);
  if (!count) {
    reject("line ", line, ": ", excerpt(text), " is not a whole number");
  }
  return *count;
}

}  // namespace gramsmith::detail

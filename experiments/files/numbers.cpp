#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {

std::optional<double> parse_number(std::string_view text) {
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double number = 0.0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return error == std::errc() ? number : std::strtod(std::string(text).c_str(), nullptr);
}

std::optional<double> parse_cell(std::string text) {
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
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

std::string format_number(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace gramsmith::detail

#include <array>
#include <charconv>
#include <cstdlib>

#include <boost/algorithm/string/case_conv.hpp>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

std::string lower_case(std::string text) {
  boost::algorithm::to_lower(text);
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t shown = 40;
  return concat('\'', text.substr(0, shown), text.size() > shown ? "...'" : "'");
}

std::optional<double> parse_number(std::string_view text) {
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double number = 0.0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return std::nullopt;
  }
  return error == std::errc() ? number : std::strtod(std::string(text).c_str(), nullptr);
}

std::string format_number(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace gramsmith::detail

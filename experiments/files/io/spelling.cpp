#include <cmath>
#include <unordered_map>

#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/spelling.hpp>

namespace gramsmith::detail {

std::optional<std::string> shortest_spelling(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || !(std::abs(*number) < 1e15)) {
    return std::nullopt;
  }
  if (*number == std::floor(*number)) {
    return std::to_string(static_cast<std::int64_t>(*number));
  }
  return text.size() < 16 ? std::optional(format_number(*number)) : std::nullopt;
}

std::optional<std::string> spelt_alike(const Texts& names) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const std::string& name : names) {
    const std::optional<std::string> number = shortest_spelling(name);
    const std::string key =
        number ? *number : lower_case(name.substr(0, name.find_last_not_of('.') + 1));
    if (const auto [earlier, is_new] = seen.try_emplace(key, name); !is_new) {
      return concat(excerpt(earlier->second), " and ", excerpt(name));
    }
  }
  return std::nullopt;
}

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gramsmith::detail {

using Texts = std::vector<std::string>;

std::string lower_case(std::string text);

/// As much of a user's text as a message can show, in quotes.
std::string excerpt(std::string_view text);

/// All of `text` as a number in the C locale. "nan" and "inf" count, and a number beyond the range
/// of a double becomes infinity or zero.
std::optional<double> parse_number(std::string_view text);

/// The shortest text that reads back as the same double.
std::string format_number(double number);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <string_view>

// What the text of one cell can stand for.
namespace gramsmith::detail {

/// A number with this decimal mark, and perhaps with the other mark between its thousands.
std::optional<double> parse_marked(std::string_view cell, char decimal_mark);

/// 1 for "true" and 0 for "false", in any case.
std::optional<double> parse_truth(std::string_view cell);

/// A number with either decimal mark, or a truth value.
std::optional<double> parse_value(std::string_view cell);

/// Nothing, or a mark such as NA, NaN or ?.
bool is_missing(std::string_view cell);

/// A date or a time of day in digits, such as 31.12.2024, 2024-12 or 2024-12-31 23:59:59+01:00.
bool is_date(std::string_view cell);

/// A number, also in a form that we do not read, such as "12%", "$3.50" or "1 234". That must be
/// reported, where a column of words is merely left out.
bool is_meant_as_number(std::string_view cell);

}  // namespace gramsmith::detail

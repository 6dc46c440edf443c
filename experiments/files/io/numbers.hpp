#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {

/// As `parse_number`, with a comma allowed in place of the decimal point.
std::optional<double> parse_cell(std::string_view text);

/// All of `text` as a whole number of zero or more.
std::optional<std::uint64_t> parse_count(std::string_view text);

bool has_letter(std::string_view text);

/// These throw an InputError that names the line. A number must be finite.
double number_on_line(std::string_view text, std::size_t line);
std::uint64_t count_on_line(std::string_view text, std::size_t line);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <string>

#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// "7" for "007", "+7" and "7.0". Nothing for text, or for a number that a double cannot hold.
std::optional<std::string> shortest_spelling(std::string_view text);

/// Two of these names, in quotes, that differ only in case, in a final full stop, or in how a
/// number is written.
std::optional<std::string> spelt_alike(const Texts& names);

}  // namespace gramsmith::detail

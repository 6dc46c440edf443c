#pragma once

#include <gramsmith/experiments/files/bytes.hpp>

namespace gramsmith::detail {

/// Of tab, semicolon, comma and bar, the one that turns most of the text into numbers. A space, if
/// that one fails on most rows and spaces do better.
char separator_of_numbers(const Texts& lines);

/// For rows that begin with two names, which may hold spaces.
char separator_of_pairs(const Texts& lines);

}  // namespace gramsmith::detail

#pragma once

#include <string>
#include <string_view>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// Of FILE or FILE:VARIABLE. It has that name without its folder, so that data can move.
Checksum checksum_of(const Path& source);

}  // namespace gramsmith::detail

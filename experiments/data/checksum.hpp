#pragma once

#include <string>
#include <string_view>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/trials/data_spec.hpp>

namespace gramsmith::detail {

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// It tells which points share a class, whatever the classes are called.
std::string sha256_of_classes(const Labels& labels);

/// Of FILE or FILE:VARIABLE. It has that name without its folder, so that data can move.
Checksum checksum_of(const Path& source);

}  // namespace gramsmith::detail

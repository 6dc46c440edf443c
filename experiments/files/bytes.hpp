#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace gramsmith::detail {

using Path = std::filesystem::path;

std::string lower_case(std::string text);
std::string extension_of(const Path& path);

/// Throws an InputError that says why, if the file cannot be read.
void require_readable(const Path& path);
std::string read_bytes(const Path& path);

/// The lines of UTF-8 text, whatever ends them, without a byte-order mark.
std::vector<std::string_view> lines_of(std::string_view text);

/// For use before the work starts, so that none is lost to a bad destination.
void require_destination(const Path& path, std::string_view flag,
                         const std::vector<std::string>& extensions);

/// Writes beside `path` and renames, so that the file is replaced whole or not at all.
void write_file(const Path& path, const std::function<void(std::ostream&)>& write);

}  // namespace gramsmith::detail

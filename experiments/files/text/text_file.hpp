#pragma once

#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Any text format, by the extension or else by the first lines.
Dataset read_text_file(const Path& path, const ReadOptions& options);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/files/storage.hpp>

namespace gramsmith::detail {

/// A table, an edge list, Matrix Market, ARFF or LIBSVM, by the extension or else by the first
/// lines.
Dataset read_text_file(const Path& path, const ReadOptions& options);

}  // namespace gramsmith::detail

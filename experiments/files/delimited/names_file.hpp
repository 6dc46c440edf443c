#pragma once

#include <functional>
#include <ostream>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/pipeline/dataset.hpp>

// Formats with no room for row names keep them in a file beside them.
namespace gramsmith::detail {

/// "graph.npy.names.csv" for "graph.npy".
Path names_file_of(const Path& path);

/// Writes both files. Without names, it removes those of an earlier file at `path`.
void write_with_names(const Path& path, const Texts& names,
                      const std::function<void(std::ostream&)>& write);

void read_names_beside(const Path& path, Dataset& data);

}  // namespace gramsmith::detail

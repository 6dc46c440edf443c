#pragma once

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Whether most lines are a label and `index:value` pairs. These files seldom have an extension.
bool looks_like_libsvm(const Texts& lines);

/// Sparse features, or the dense kernel of the precomputed form.
Dataset parse_libsvm(LineReader& lines, const ReadOptions& options);

}  // namespace gramsmith::detail

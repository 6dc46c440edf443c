#pragma once

#include <gramsmith/experiments/files/lines.hpp>
#include <gramsmith/experiments/files/storage.hpp>

namespace gramsmith::detail {

/// Weka's format, with dense or sparse rows.
Dataset parse_arff(LineReader& lines, const ReadOptions& options);

}  // namespace gramsmith::detail

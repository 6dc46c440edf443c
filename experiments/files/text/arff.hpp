#pragma once

#include <gramsmith/experiments/files/delimited/lines.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// Weka's format, with dense or sparse rows.
Dataset parse_arff(LineReader& lines, const ReadOptions& options);

}  // namespace gramsmith::detail

#pragma once

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// The matrices of a MAT file and its labels, if it has any, by the rules in docs/files.md.
Datasets read_mat(const Path& path, const LabelColumn& label_variable);

}  // namespace gramsmith::detail

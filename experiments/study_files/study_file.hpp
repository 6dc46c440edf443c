#pragma once

#include <string_view>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {

/// Reads a study and its data. `file` names it in messages, and its folder is where its files are.
Design parse_study(std::string_view text, const Path& file, const StudyOptions& options,
                   const OwnMethods& methods);

Design read_study(const Path& file, const StudyOptions& options, const OwnMethods& methods);

}  // namespace gramsmith::detail

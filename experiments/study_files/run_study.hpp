#pragma once

#include <string_view>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {

/// The `thread_count()` under which to read a study's data.
std::size_t reading_threads(const StudyOptions& options);

/// Reads a study and its data. `file` names it in messages, and its folder is where its files are.
Design parse_study(std::string_view text, const Path& file, const StudyOptions& options,
                   const OwnMethods& methods);

Design read_study(const Path& file, const StudyOptions& options, const OwnMethods& methods);

/// Plans a design, runs what `options.out` does not hold yet, and reports. A rank other than the
/// first, which has no observer, stops once it is `interrupted`.
StudyResult run_design(Design design, const StudyOptions& options,
                       const std::function<bool()>& interrupted = {});

}  // namespace gramsmith::detail

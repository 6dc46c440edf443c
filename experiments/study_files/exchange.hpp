#pragma once

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/study/design.hpp>

// A study's trials as files for another program, and that program's answers as a method.
namespace gramsmith::detail {

/// Writes a MAT file for each trial, and a list of them. Returns their number.
std::size_t export_trials(const Design& design, const StudyOptions& options, const Path& folder);

enum class AnswerKind : unsigned char { labels, graphs };

/// Makes `method` answer each trial from the file in `folder` that has the trial's name.
void answer_from_files(const Path& folder, AnswerKind kind, MethodSpec& method);

}  // namespace gramsmith::detail

#pragma once

#include <optional>
#include <string>

#include <gramsmith/experiments/files/io/storage.hpp>

// Which variables of a .mat or .npz file are the data, by the rules in docs/files.md.
namespace gramsmith::detail {

bool holds_variables(const Path& file);

/// FILE, FILE:VARIABLE, or FILE:VARIABLE{2} for one of its matrices.
struct Source {
  Path file;
  std::optional<std::string> variable{};

  static Source parse(const Path& path);
};

/// The matrices, and their labels and names if there are any.
Datasets read_variables(const Source& source, const ReadOptions& options);

Texts read_label_variable(const Source& source);

}  // namespace gramsmith::detail

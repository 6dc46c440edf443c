#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/files/io/read_options.hpp>
#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/labels.hpp>

// The formats are in docs/files.md. A file that cannot be read is an InputError that names it.
namespace gramsmith {

/// The extension gives the format, and "-" is text on standard input. `FILE:VARIABLE` picks from a
/// .mat or .npz file.
Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same, for a file that may hold several views or kernels. The first has the names, the labels
/// and the notes.
std::deque<Dataset> read_datasets(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

struct LabelFile {
  Labels labels;
  /// What the reader left out or assumed, or found suspicious.
  std::vector<std::string> notes;
};

/// One label on each row, or `id label` pairs. Ids are the points' `names`, or else count from 0.
/// A file whose ids are headed as one of the input's `other_ids` is refused.
LabelFile read_labels(const std::filesystem::path& path, arma::uword points,
                      const std::vector<std::string>& names = {},
                      const std::vector<std::string>& other_ids = {});

}  // namespace gramsmith

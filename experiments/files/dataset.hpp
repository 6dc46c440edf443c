#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/labels.hpp>

// The formats are in docs/files.md. A file that cannot be read is an InputError that names it.
namespace gramsmith {

/// A column goes by its name in any case, by its number from 1, or as "last". The lists also take
/// ranges such as "2-5", and the id and the weight may be "none".
struct ReadOptions {
  /// The column or variable of true classes.
  std::optional<std::string> label_column{};
  /// Text is an edge list if this is `edges`, and never if it is `features`.
  std::optional<DataKind> kind{};
  /// The column that names the rows.
  std::optional<std::string> id_column{};
  /// The column of an edge list that holds the weights.
  std::optional<std::string> weight_column{};
  /// Columns to leave out.
  std::vector<std::string> drop{};
  /// The features, in this order. Empty for all columns of numbers that have no other role.
  std::vector<std::string> feature_columns{};
  /// Whether empty cells among the features are read as NaN, and not refused.
  bool keep_missing = false;
  /// '.' or ',', where the text does not show it. The other then stands between thousands.
  std::optional<char> decimal_mark{};
};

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

#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/labels.hpp>

// The formats are in docs/files.md. A file that cannot be read is an InputError that names it.
namespace gramsmith {

enum class DataKind : unsigned char { features, similarity, distance, edges, kernels };

/// A matrix of finite numbers with a row for each point, and what its file held beside it.
struct Dataset {
  /// One of the two is empty: the matrix stays as dense or as sparse as its file has it.
  arma::mat values{};
  arma::sp_mat sparse_values{};
  /// Each is empty, or has one for each row or column.
  std::vector<std::string> row_names{};
  std::vector<std::string> column_names{};
  std::vector<std::string> true_labels{};
  /// The headers of columns of ids that were left out.
  std::vector<std::string> other_ids{};
  /// The columns of numbers that the reader took for ids, dates or classes without being told.
  std::vector<std::string> set_aside{};
  /// What the reader left out or assumed, as sentences.
  std::vector<std::string> notes{};
  /// Only where the format tells.
  std::optional<DataKind> kind{};
  /// Of a LIBSVM file: the index of the first column, which is 1 unless some row has the index 0.
  std::optional<arma::uword> first_index{};

  [[nodiscard]] bool is_sparse() const { return !sparse_values.is_empty(); }
  [[nodiscard]] arma::uword rows() const {
    return is_sparse() ? sparse_values.n_rows : values.n_rows;
  }
  [[nodiscard]] arma::uword columns() const {
    return is_sparse() ? sparse_values.n_cols : values.n_cols;
  }

  /// The matrix in dense form, whichever it has. Throws if that would not fit in memory.
  [[nodiscard]] arma::mat dense() const&;
  [[nodiscard]] arma::mat dense() &&;
};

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

#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/files/bytes.hpp>
#include <gramsmith/framework/errors.hpp>

namespace gramsmith::detail {

/// A matrix of finite numbers, and what its file held beside it.
struct Dataset {
  arma::mat values{};
  /// Empty, or one for each row.
  std::vector<std::string> row_names{};
  std::vector<std::string> true_labels{};
  /// What the reader left out or assumed.
  std::vector<std::string> notes{};
  /// Whether the file held a sparse matrix, as graphs usually are.
  bool sparse = false;
  /// Whether it is a slice of an array of three dimensions.
  bool stacked = false;
};

/// The matrices of one file, of which the first has the labels and the notes. A vector would copy
/// them as it grows.
using Datasets = std::deque<Dataset>;

/// A column's name or "last"; in a MAT file, a variable's name.
using LabelColumn = std::optional<std::string>;

/// Reads .npy, .mtx or .mat by the extension, and anything else as delimited text.
Datasets read_datasets(const Path& path, const LabelColumn& label_column = std::nullopt);

/// The same, for a file that must hold one matrix.
Dataset read_dataset(const Path& path, const LabelColumn& label_column = std::nullopt);

/// The square slices of an array of n × n × r or r × n × n.
Datasets split_stack(const arma::cube& stack);

/// Numeric classes as text. NaN is an unknown one.
std::vector<std::string> label_names(const arma::mat& classes);

/// Refuses a shape that a header claims before anything is allocated for it.
void require_storable(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices = 1);

/// Runs a reader, and puts the file's name in front of its complaints.
template <class Reader>
auto naming_file(const Path& path, const Reader& read) {
  try {
    return read();
  } catch (const InputError& error) {
    reject(path.string(), ": ", error.what());
  }
}

}  // namespace gramsmith::detail

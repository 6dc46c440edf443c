#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/io/read_options.hpp>
#include <gramsmith/experiments/pipeline/dataset.hpp>

// Where readers put their numbers, within the limits of docs/files.md and of the memory.
namespace gramsmith::detail {

using Datasets = std::deque<Dataset>;
using LabelColumn = std::optional<std::string>;

inline constexpr std::uint64_t max_sparse_side = 20'000'000;

/// These refuse a shape that a header claims before anything is allocated for it. A reader holds
/// up to twice the matrix.
void require_storable(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices = 1);
void require_storable_sparse(std::uint64_t rows, std::uint64_t columns, std::uint64_t entries);

void require_label_count(std::uint64_t count);

/// A dense matrix whose number of rows is not known until the last.
class DenseRows {
 public:
  explicit DenseRows(arma::uword columns) : columns_(columns) {}

  /// A new row to fill.
  std::span<double> add();

  arma::mat finish();

 private:
  arma::uword columns_;
  arma::uword rows_ = 0;
  arma::uword room_ = 0;
  /// Each holds rows as its columns.
  std::deque<arma::mat> blocks_;
};

/// A sparse matrix, entry by entry in any order. Repeated entries add up.
class SparseEntries {
 public:
  void add(std::uint64_t row, std::uint64_t column, double value);

  /// The shape must hold every entry.
  [[nodiscard]] arma::sp_mat finish(std::uint64_t rows, std::uint64_t columns) const;

 private:
  std::vector<arma::uword> places_;
  std::vector<double> values_;
};

Datasets one_dataset(Dataset data);

/// Numeric classes as text. NaN is an unknown one.
Texts label_names(const arma::mat& classes);

}  // namespace gramsmith::detail

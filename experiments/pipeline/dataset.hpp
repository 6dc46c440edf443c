#pragma once

#include <optional>
#include <string>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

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

  /// Calls `visitor` with `values` or `sparse_values`, whichever holds the matrix.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {  // NOLINT(modernize-use-nodiscard): it can be void.
    return is_sparse() ? visitor(sparse_values) : visitor(values);
  }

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

namespace detail {

inline constexpr std::uint64_t max_entries = max_points * max_points;

/// Refuses an array past that limit. `copies` is how many times its size must still be free.
void require_dense(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices, double copies);

arma::mat densify(const arma::sp_mat& matrix);

}  // namespace detail
}  // namespace gramsmith

#include <utility>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>

namespace gramsmith {
namespace detail {

void require_dense(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices, double copies) {
  if (rows == 0 || columns == 0 || slices == 0) {
    reject("the matrix is empty");
  }
  const std::string what =
      concat("a matrix of ", rows, " by ", columns, slices > 1 ? concat(" by ", slices) : "");
  const double bytes = sizeof(double) * static_cast<double>(rows) * static_cast<double>(columns) *
                       static_cast<double>(slices);
  if (rows > max_entries / columns / slices) {
    reject(what, " would take ", in_gigabytes(bytes), ", and is past the limit of ", max_entries,
           " entries");
  }
  require_bytes(copies * bytes, what);
}

arma::mat densify(const arma::sp_mat& matrix) {
  require_dense(matrix.n_rows, matrix.n_cols, 1, 1.0);
  return arma::mat(matrix);
}

}  // namespace detail

arma::mat Dataset::dense() const& { return is_sparse() ? detail::densify(sparse_values) : values; }

arma::mat Dataset::dense() && {
  return is_sparse() ? detail::densify(std::exchange(sparse_values, {})) : std::move(values);
}

}  // namespace gramsmith

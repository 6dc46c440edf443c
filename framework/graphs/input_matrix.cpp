#include <algorithm>

#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {
namespace {

template <class Matrix>
std::optional<std::string> replace_by_symmetric_part(std::shared_ptr<const Matrix>& matrix) {
  auto copy = std::make_shared<Matrix>(*matrix);
  matrix = copy;
  return symmetrize(*copy);
}

}  // namespace

arma::uword InputMatrix::count_nonzeros() const {
  return sparse_ ? sparse_->n_nonzero
                 : dense_->n_elem - static_cast<arma::uword>(std::ranges::count(*dense_, 0.0));
}

const arma::mat& InputMatrix::dense() const {
  if (!dense_) {
    require_within_limit(size());
    require_memory(size(), 1.0);
    dense_ = std::make_shared<const arma::mat>(*sparse_);
  }
  return *dense_;
}

const arma::sp_mat& InputMatrix::sparse() const {
  if (!sparse_) {
    sparse_ = std::make_shared<const arma::sp_mat>(*dense_);
  }
  sparse_->sync();
  return *sparse_;
}

std::optional<std::string> InputMatrix::symmetrize() {
  if (given_sparse_) {
    dense_.reset();
    return replace_by_symmetric_part(sparse_);
  }
  sparse_.reset();
  return exactly_symmetric(*dense_) ? std::nullopt : replace_by_symmetric_part(dense_);
}

}  // namespace gramsmith::detail

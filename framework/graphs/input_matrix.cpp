#include <gramsmith/framework/graphs/input_matrix.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/triangles.hpp>

namespace gramsmith::detail {

const arma::mat& InputMatrix::dense() const {
  if (!given_sparse()) {
    return given_.dense();
  }
  if (!converted_) {
    converted_ = given_.to_dense();
  }
  return converted_->dense();
}

const arma::sp_mat& InputMatrix::sparse() const {
  if (given_sparse()) {
    given_.sparse().sync();
    return given_.sparse();
  }
  if (!converted_) {
    converted_ = GraphMatrix(arma::sp_mat(given_.dense()));
  }
  return converted_->sparse();
}

std::optional<std::string> InputMatrix::symmetrize() {
  converted_.reset();
  if (directed_ || (!given_sparse() && exactly_symmetric(given_.dense()))) {
    return std::nullopt;
  }
  return given_.modify([](auto& matrix) { return detail::symmetrize(matrix); });
}

}  // namespace gramsmith::detail

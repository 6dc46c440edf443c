#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/views.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

Views::Views(std::vector<arma::mat> matrices) {
  for (arma::mat& matrix : matrices) {
    add(std::move(matrix));
  }
}

Views::Views(std::vector<arma::sp_mat> matrices) {
  for (arma::sp_mat& matrix : matrices) {
    add(std::move(matrix));
  }
}

void Views::add(detail::GraphMatrix matrix) {
  const std::string name = size() == 0 ? "the input matrix" : detail::concat("view ", size() + 1);
  matrix.visit_matrix([&](const auto& form) { detail::require_square(form, name); });
  if (size() > 0 && matrix.size() != points()) {
    detail::reject(name, " has ", matrix.size(), " points, but the first has ", points());
  }
  matrices_.push_back(std::move(matrix));
}

arma::mat Views::dense(std::size_t view) const { return (*this)[view].to_dense().dense(); }

arma::sp_mat Views::sparse(std::size_t view) const {
  return (*this)[view].visit_matrix([](const auto& form) { return arma::sp_mat(form); });
}

arma::mat Views::mean() const { return weighted_mean(arma::ones(size())).to_dense().dense(); }

detail::GraphMatrix Views::weighted_mean(const arma::vec& weights) const {
  if (size() <= 1) {
    return size() == 0 ? detail::GraphMatrix() : matrices_.front();
  }
  const arma::vec shares = weights / arma::accu(weights);
  if (std::ranges::all_of(matrices_, &detail::GraphMatrix::is_sparse)) {
    arma::sp_mat sum(points(), points());
    for (std::size_t view = 0; view < size(); ++view) {
      sum += shares[view] * matrices_[view].sparse();
    }
    return detail::GraphMatrix(std::move(sum));
  }
  arma::mat sum = shares[0] * matrices_[0].to_dense().dense();
  for (std::size_t view = 1; view < size(); ++view) {
    matrices_[view].visit_matrix([&](const auto& form) { sum += shares[view] * form; });
  }
  return detail::GraphMatrix(std::move(sum));
}

}  // namespace gramsmith

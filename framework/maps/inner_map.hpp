#pragma once

#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// The one number ⟨C, G⟩.
class InnerMap {
 public:
  static constexpr std::string_view name = "inner";

  explicit InnerMap(arma::mat coefficients) : coefficients_(std::move(coefficients)) {
    detail::require_square(coefficients_, "the matrix of an inner product");
  }

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    detail::require_points(coefficients_.n_rows, graph.n_rows, "the matrix of an inner product");
    return arma::vec{arma::dot(coefficients_, graph)};
  }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) const {
    return image.front() * coefficients_;
  }

 private:
  arma::mat coefficients_;
};

}  // namespace gramsmith

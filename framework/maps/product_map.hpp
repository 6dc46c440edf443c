#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/right_factor.hpp>
#include <gramsmith/framework/maps/map_kind.hpp>

namespace gramsmith {

/// ZX, where X has a row for each point. X is decomposed once, here.
class ProductMap {
 public:
  static constexpr std::string_view name = "product";
  static constexpr detail::MapKind kind = detail::MapKind::product;

  explicit ProductMap(arma::mat points) : factor_(detail::factor_of_points(std::move(points))) {}
  explicit ProductMap(std::shared_ptr<const detail::RightFactor> factor)
      : factor_(std::move(factor)) {}

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    detail::require_points(factor_->matrix.n_rows, graph.n_cols, "the matrix of a product");
    return graph * factor_->matrix;
  }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) const {
    return image * factor_->matrix.t();
  }

  [[nodiscard]] const std::shared_ptr<const detail::RightFactor>& factor() const { return factor_; }

 private:
  std::shared_ptr<const detail::RightFactor> factor_;
};

}  // namespace gramsmith

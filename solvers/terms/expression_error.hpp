#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/product_map.hpp>
#include <gramsmith/framework/model/combinations.hpp>
#include <gramsmith/solvers/terms/norm21.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

// The error of writing each point as a combination of the points. The input is XXᵀ, or any other
// kernel, since these errors depend on X through nothing else.
namespace gramsmith {
namespace detail {

template <class Loss>
struct OnResiduals : On<ProductMap, Loss> {
  static constexpr bool input_is_graph = false;

  explicit OnResiduals(double weight = 1.0)
      : On<ProductMap, Loss>{ProductMap{std::shared_ptr<const RightFactor>()}, Loss{weight}} {}

  void prepare(const arma::mat& gram) {
    this->map = ProductMap{factor_of_gram(gram)};
    this->offset = this->map.factor()->matrix;
  }
};

}  // namespace detail

struct ExpressionError : detail::OnResiduals<SquaredNorm> {
  static constexpr std::string_view name = "expression-error";
  static constexpr std::string_view formula = "‖X − ZX‖², where W = XXᵀ";

  using OnResiduals::OnResiduals;
  static ExpressionError default_for(const arma::mat& /*gram*/) { return ExpressionError{}; }
};

/// A few points may be far from all combinations.
struct OutlierError : detail::OnResiduals<Norm21> {
  static constexpr std::string_view name = "outlier-error";
  static constexpr std::string_view formula = "Σ_i ‖row i of X − ZX‖, where W = XXᵀ";

  using OnResiduals::OnResiduals;
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/curvature.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Spreads the weight over many edges.
class SquaredNorm {
 public:
  static constexpr std::string_view name = "squared-norm";
  static constexpr std::string_view formula = "Σ G_ij²";
  static constexpr bool zero_at_zero = true;
  static constexpr bool isotropic = true;

  explicit SquaredNorm(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return weight_ * arma::dot(graph, graph);
  }
  [[nodiscard]] double prox(double point, double step, double /*input*/, arma::uword /*i*/,
                            arma::uword /*j*/) const {
    return point * (1.0 / (1.0 + (2 * weight_ * step)));
  }
  [[nodiscard]] Curvature curvature(const auto& /*input*/) const {
    return {.least = 2 * weight_, .typical = weight_};
  }

 private:
  double weight_;
};

}  // namespace gramsmith

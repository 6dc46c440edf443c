#pragma once

#include <optional>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Favours few edges, and leaves the diagonal free.
class OffDiagonalNorm1 {
 public:
  static constexpr std::string_view name = "off-diagonal-norm1";
  static constexpr std::string_view formula = "Σ abs(G_ij) over i ≠ j";

  explicit OffDiagonalNorm1(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return weight_ * (arma::accu(arma::abs(graph)) - arma::accu(arma::abs(graph.diag())));
  }
  [[nodiscard]] double prox(double point, double step, double /*input*/, arma::uword i,
                            arma::uword j) const {
    return detail::soft_threshold(point, positive_slope(i, j) * step);
  }
  [[nodiscard]] double positive_slope(arma::uword i, arma::uword j) const {
    return i == j ? 0.0 : weight_;
  }
  static std::optional<double> uniform_slope() { return std::nullopt; }

 private:
  double weight_;
};

}  // namespace gramsmith

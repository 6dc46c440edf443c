#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/curvature.hpp>
#include <gramsmith/framework/model/part_matrix.hpp>

namespace gramsmith {

/// A weight of zero marks a missing entry, whose value in W is then ignored.
class WeightedFrobenius {
 public:
  static constexpr std::string_view name = "weighted";
  static constexpr std::string_view formula = "Σ weights_ij (G_ij − W_ij)²";

  explicit WeightedFrobenius(const arma::mat& weights);

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const;

  [[nodiscard]] double prox(double point, double step, double input, arma::uword i,
                            arma::uword j) const {
    const double pull = 2 * step * weights_->at(i, j);
    return point + ((input - point) * pull / (1.0 + pull));
  }

  [[nodiscard]] Curvature curvature(const arma::mat& input) const;

  void check(const arma::mat& input) const {
    detail::require_points(weights_->n_rows, input.n_rows, "the weights");
    detail::require_points(weights_->n_cols, input.n_cols, "the weights");
  }

  void make_directed() { weights_.make_directed(); }

 private:
  detail::PartMatrix weights_;
};

}  // namespace gramsmith

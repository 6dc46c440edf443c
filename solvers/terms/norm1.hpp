#pragma once

#include <optional>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/part_matrix.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Favours few edges. It takes one weight for all entries, or a matrix of them.
class Norm1 {
 public:
  static constexpr std::string_view name = "norm1";
  static constexpr std::string_view formula = "Σ weights_ij abs(G_ij)";

  explicit Norm1(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}
  explicit Norm1(const arma::mat& weights) : weights_(weights, "the weights of norm1") {
    detail::require_nonnegative(weights, "the weights of norm1");
  }

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return weights_->is_empty() ? weight_ * arma::accu(arma::abs(graph))
                                : arma::accu(*weights_ % arma::abs(graph));
  }
  [[nodiscard]] double prox(double point, double step, double /*input*/, arma::uword i,
                            arma::uword j) const {
    return detail::soft_threshold(point, positive_slope(i, j) * step);
  }
  [[nodiscard]] double positive_slope(arma::uword i, arma::uword j) const {
    return weights_->is_empty() ? weight_ : weights_->at(i, j);
  }
  [[nodiscard]] std::optional<double> uniform_slope() const {
    return weights_->is_empty() ? std::optional(weight_) : std::nullopt;
  }
  void check(const auto& input) const {
    if (!weights_->is_empty()) {
      detail::require_points(weights_->n_rows, input.n_rows, "the weights of norm1");
      detail::require_points(weights_->n_cols, input.n_cols, "the weights of norm1");
    }
  }

  void make_directed() { weights_.make_directed(); }

 private:
  double weight_ = 1.0;
  detail::PartMatrix weights_;
};

}  // namespace gramsmith

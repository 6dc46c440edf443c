#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/part_matrix.hpp>

namespace gramsmith {

/// A cost matrix of its own. For a symmetric graph only its symmetric part matters.
class Inner {
 public:
  static constexpr std::string_view name = "inner";
  static constexpr std::string_view formula = "Σ C_ij G_ij";

  explicit Inner(const arma::mat& costs) : costs_(costs, "the matrix of inner") {}

  [[nodiscard]] double coefficient(double /*input*/, arma::uword i, arma::uword j) const {
    return costs_->at(i, j);
  }
  void check(const auto& input) const {
    detail::require_points(costs_->n_rows, input.n_rows, "the matrix of inner");
    detail::require_points(costs_->n_cols, input.n_cols, "the matrix of inner");
  }

  void make_directed() { costs_.make_directed(); }

 private:
  detail::PartMatrix costs_;
};

}  // namespace gramsmith

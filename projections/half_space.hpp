#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/part_matrix.hpp>

namespace gramsmith {

/// One linear inequality. For a symmetric graph only the symmetric part of the normal matters.
class HalfSpace {
 public:
  static constexpr std::string_view name = "half-space";
  static constexpr std::string_view formula = "⟨normal, G⟩ ≤ bound";

  HalfSpace(const arma::mat& normal, double bound);

  void project(arma::mat& matrix) const;

  void check(const arma::mat& input) const {
    detail::require_points(normal_->n_rows, input.n_rows, "the normal of half-space");
    detail::require_points(normal_->n_cols, input.n_cols, "the normal of half-space");
  }

  void make_directed();

 private:
  detail::PartMatrix normal_;
  double bound_;
  double length_;
};

}  // namespace gramsmith

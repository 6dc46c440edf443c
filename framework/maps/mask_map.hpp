#pragma once

#include <string_view>
#include <utility>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// The matrix of the entries M_ij G_ij.
class MaskMap {
 public:
  static constexpr std::string_view name = "mask";

  explicit MaskMap(arma::mat mask) : mask_(std::move(mask)) {
    detail::require_square(mask_, "the mask");
  }

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const {
    detail::require_points(mask_.n_rows, graph.n_rows, "the mask");
    return mask_ % graph;
  }
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword /*n*/) const {
    return mask_ % image;
  }

 private:
  arma::mat mask_;
};

}  // namespace gramsmith

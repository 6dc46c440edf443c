#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// The norm is that of the eigenvalues, so this set shares the spectral block.
class FrobeniusBall {
 public:
  static constexpr std::string_view name = "frobenius-ball";
  static constexpr std::string_view formula = "‖G‖_F ≤ radius";
  static constexpr bool singular_values = true;

  explicit FrobeniusBall(double radius)
      : radius_(detail::checked_radius(radius, "the radius of frobenius-ball")) {}

  void project_spectrum(arma::vec& eigenvalues) const {
    if (const double norm = arma::norm(eigenvalues); norm > radius_) {
      eigenvalues *= radius_ / norm;
    }
  }

 private:
  double radius_;
};

}  // namespace gramsmith

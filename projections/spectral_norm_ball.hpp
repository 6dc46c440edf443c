#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// Unlike `EigenvalueBounds`, it applies to a directed graph too.
class SpectralNormBall {
 public:
  static constexpr std::string_view name = "spectral-ball";
  static constexpr std::string_view formula = "‖G‖₂ ≤ radius";
  static constexpr bool singular_values = true;

  explicit SpectralNormBall(double radius)
      : radius_(detail::checked_radius(radius, "the radius of spectral-ball")) {}

  void project_spectrum(arma::vec& values) const { values.clamp(-radius_, radius_); }

 private:
  double radius_;
};

}  // namespace gramsmith

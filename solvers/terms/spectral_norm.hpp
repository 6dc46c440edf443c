#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// The largest absolute eigenvalue.
class SpectralNorm {
 public:
  static constexpr std::string_view name = "spectral-norm";
  static constexpr std::string_view formula = "‖G‖₂";
  static constexpr bool singular_values = true;

  explicit SpectralNorm(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::vec& eigenvalues) const {
    return weight_ * arma::norm(eigenvalues, "inf");
  }
  void prox_spectrum(arma::vec& eigenvalues, double step) const {
    const double level =
        std::max(detail::level_for_excess(arma::abs(eigenvalues), weight_ * step), 0.0);
    eigenvalues.clamp(-level, level);
  }

 private:
  double weight_;
};

}  // namespace gramsmith

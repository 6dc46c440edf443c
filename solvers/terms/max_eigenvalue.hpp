#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// The largest eigenvalue, which may be negative.
class MaxEigenvalue {
 public:
  static constexpr std::string_view name = "max-eigenvalue";
  static constexpr std::string_view formula = "λ_max(G)";

  explicit MaxEigenvalue(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::vec& eigenvalues) const {
    return weight_ * eigenvalues.max();
  }
  void prox_spectrum(arma::vec& eigenvalues, double step) const {
    eigenvalues.clamp(-arma::datum::inf, detail::level_for_excess(eigenvalues, weight_ * step));
  }

 private:
  double weight_;
};

}  // namespace gramsmith

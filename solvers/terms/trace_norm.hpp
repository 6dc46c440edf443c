#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// The sum of the absolute eigenvalues, which favours a low rank. In text it is `nuclear-norm`,
/// because `trace-norm` is the ball.
class TraceNorm {
 public:
  static constexpr std::string_view name = "nuclear-norm";
  static constexpr std::string_view formula = "‖G‖_*";
  static constexpr bool singular_values = true;

  explicit TraceNorm(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::vec& eigenvalues) const {
    return weight_ * arma::accu(arma::abs(eigenvalues));
  }
  void prox_spectrum(arma::vec& eigenvalues, double step) const {
    eigenvalues -= arma::clamp(eigenvalues, -weight_ * step, weight_ * step);
  }

 private:
  double weight_;
};

}  // namespace gramsmith

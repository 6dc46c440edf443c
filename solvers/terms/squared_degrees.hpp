#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Evens out the degrees. At a zero diagonal, it and `SquaredNorm` add up to the Laplacian's.
class SquaredDegrees {
 public:
  static constexpr std::string_view name = "squared-degrees";
  static constexpr std::string_view formula = "Σ (G1)_i²";

  explicit SquaredDegrees(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::vec& degrees) const {
    return weight_ * arma::dot(degrees, degrees);
  }
  [[nodiscard]] double prox_row_sum(double point, double step, arma::uword /*i*/) const {
    return point / (1.0 + (2 * weight_ * step));
  }

 private:
  double weight_;
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

class EigenvalueBounds {
 public:
  static constexpr std::string_view name = "eigenvalue-bounds";
  static constexpr std::string_view formula = "lower ≤ λ_i(G) ≤ upper";

  /// Either end may be infinite.
  EigenvalueBounds(double lower, double upper)
      : interval_(detail::checked_interval({lower, upper}, "the eigenvalue bounds")) {}

  void project_spectrum(arma::vec& eigenvalues) const {
    eigenvalues.clamp(interval_.lower, interval_.upper);
  }

 private:
  Interval interval_;
};

}  // namespace gramsmith

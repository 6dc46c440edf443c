#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

/// Beside `PSD` and `Bistochastic`, the trace stands for the number of clusters.
class Trace {
 public:
  static constexpr std::string_view name = "trace";
  static constexpr std::string_view formula = "tr G = k";

  explicit Trace(double k) : k_(detail::checked_finite(k, "the trace")) {}

  void project_spectrum(arma::vec& eigenvalues) const {
    eigenvalues += (k_ - arma::accu(eigenvalues)) / static_cast<double>(eigenvalues.n_elem);
  }

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.trace = {k_, k_}}; }

 private:
  double k_;
};

}  // namespace gramsmith

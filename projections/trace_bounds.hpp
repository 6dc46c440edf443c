#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

class TraceBounds {
 public:
  static constexpr std::string_view name = "trace-bounds";
  static constexpr std::string_view formula = "lower ≤ tr G ≤ upper";

  /// Either end may be infinite.
  TraceBounds(double lower, double upper)
      : interval_(detail::checked_interval({lower, upper}, "the bounds of the trace")) {}

  void project_spectrum(arma::vec& eigenvalues) const {
    const double trace = arma::accu(eigenvalues);
    eigenvalues += (std::clamp(trace, interval_.lower, interval_.upper) - trace) /
                   static_cast<double>(eigenvalues.n_elem);
  }

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.trace = interval_}; }

 private:
  Interval interval_;
};

}  // namespace gramsmith

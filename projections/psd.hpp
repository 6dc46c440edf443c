#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

/// No negative eigenvalue.
struct PSD {
  static constexpr std::string_view name = "psd";
  static constexpr std::string_view formula = "G ⪰ 0";
  static constexpr bool implies_psd = true;

  static void project_spectrum(arma::vec& eigenvalues) { eigenvalues.clamp(0.0, arma::datum::inf); }

  // NOLINTNEXTLINE(*-convert-member-functions-to-static): see `LimitsFactor`.
  [[nodiscard]] detail::FactorLimits on_factor() const { return {}; }
};

}  // namespace gramsmith

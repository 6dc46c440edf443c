#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

struct Nonnegative {
  static constexpr std::string_view name = "nonnegative";
  static constexpr std::string_view formula = "G_ij ≥ 0";
  static constexpr bool implies_nonnegative = true;

  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {.lower = 0.0}; }

  // NOLINTNEXTLINE(*-convert-member-functions-to-static): see `LimitsFactor`.
  [[nodiscard]] detail::FactorLimits on_factor() const { return {}; }
};

}  // namespace gramsmith

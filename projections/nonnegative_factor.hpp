#pragma once

#include <concepts>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/model/factor_limits.hpp>

namespace gramsmith {

/// It implies `PSD` and `Nonnegative`, and an iteration takes time in proportion to the input's
/// edges. It is not convex, so a solve ends at a `stationary` point.
class NonnegativeFactor {
 public:
  static constexpr std::string_view name = "nonnegative-factor";
  static constexpr std::string_view formula = "G = BBᵀ, where B ≥ 0 has at most `rank` columns";
  static constexpr bool convex = false;
  static constexpr bool implies_psd = true;

  explicit NonnegativeFactor(std::integral auto rank) : rank_(static_cast<arma::uword>(rank)) {
    if (rank < 1) {
      detail::reject("the factor needs at least one column, but its rank is ", rank);
    }
  }

  [[nodiscard]] detail::FactorLimits on_factor() const { return {.width = rank_}; }

 private:
  arma::uword rank_;
};

}  // namespace gramsmith

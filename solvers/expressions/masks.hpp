#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>
#include <gramsmith/framework/expressions/constraints.hpp>
#include <gramsmith/projections/support.hpp>

// A mask acts on each entry alone, so parts on scale·(M % G) − offset need no block of their own.
namespace gramsmith::detail::expr {

/// Σ weights_ij loss(G_ij − target_ij) + constant
struct WeightedLoss {
  arma::mat weights;
  arma::mat target;
  double constant = 0.0;
};

WeightedLoss masked_squares(const Masked& map, const Placement& placement);

/// Refuses a mask and an offset that give the two halves of an edge different targets and weights.
WeightedLoss masked_norm1(const Masked& map, const Placement& placement);

/// M % G = 0
Support masked_support(const Masked& map, const Placement& placement);

/// Any other comparison.
class MaskedBounds {
 public:
  static constexpr std::string_view name = "masked-bounds";

  MaskedBounds(const Masked& map, const Placement& placement, Relation relation);

  [[nodiscard]] Interval bounds(arma::uword i, arma::uword j) const;

  void check(const auto& input) const { require_points(mask_.n_rows, input.n_rows, "the mask"); }

 private:
  arma::mat mask_;
  arma::mat offset_;
  Relation relation_;
};

}  // namespace gramsmith::detail::expr

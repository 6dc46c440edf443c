#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/solvers/expressions/arguments.hpp>
#include <gramsmith/solvers/expressions/masks.hpp>

namespace gramsmith::detail::expr {
namespace {

arma::mat scaled_mask(const Masked& map, const Placement& placement) {
  arma::mat mask = map.mask.times(placement.scale).entries(placement.shape);
  require_finite(mask, "the mask");
  return mask;
}

arma::mat finite_offset(const Placement& placement) {
  arma::mat offset = placement.offset.entries(placement.shape);
  require_finite(offset, "a masked matrix");
  return offset;
}

/// Zero where the divisor is.
arma::mat quotients(const arma::mat& dividend, const arma::mat& divisor) {
  arma::mat result = dividend / divisor;
  result(arma::find(divisor == 0.0)).zeros();
  return result;
}

}  // namespace

WeightedLoss masked_squares(const Masked& map, const Placement& placement) {
  const arma::mat mask = scaled_mask(map, placement);
  const arma::mat offset = finite_offset(placement);
  // If entries (i, j) and (j, i) are one unknown, their two squares are one square of it.
  const auto shared = [&](const arma::mat& own) -> arma::mat {
    return placement.variable.directed ? own : (own + own.t()) / 2;
  };
  const arma::mat weights = shared(arma::square(mask));
  const arma::mat target = quotients(shared(mask % offset), weights);
  return {weights, target, arma::accu(arma::square((mask % target) - offset))};
}

WeightedLoss masked_norm1(const Masked& map, const Placement& placement) {
  const arma::mat mask = scaled_mask(map, placement);
  const arma::mat offset = finite_offset(placement);
  const arma::uvec unseen = arma::find(mask == 0.0);
  WeightedLoss loss{arma::abs(mask), quotients(offset, mask),
                    arma::accu(arma::abs(offset(unseen)))};
  if (placement.variable.directed) {
    return loss;
  }
  const arma::mat mirrored = loss.target.t();
  loss.target(unseen) = mirrored(unseen);
  if (loss.target.is_symmetric(1e-12)) {
    loss.target = arma::symmatl(loss.target);
  } else if (!loss.weights.is_symmetric(1e-12)) {
    reject("in norm1(M % (G - W)), M or W must be symmetric");
  }
  return loss;
}

Support masked_support(const Masked& map, const Placement& placement) {
  const arma::mat sizes = arma::abs(scaled_mask(map, placement));
  return Support(arma::conv_to<arma::mat>::from(
      (placement.variable.directed ? sizes : arma::mat(sizes + sizes.t())) == 0.0));
}

MaskedBounds::MaskedBounds(const Masked& map, const Placement& placement, Relation relation)
    : mask_(scaled_mask(map, placement)), offset_(finite_offset(placement)), relation_(relation) {}

Interval MaskedBounds::bounds(arma::uword i, arma::uword j) const {
  const double offset = offset_.at(i, j);
  if (mask_.at(i, j) != 0.0) {
    return solutions(relation_, mask_.at(i, j), offset);
  }
  // Without the entry, the comparison holds for every graph or for none.
  const Interval allowed = solutions(relation_, 1.0, offset);
  return allowed.lower <= 0.0 && allowed.upper >= 0.0 ? Interval{} : Interval{1.0, 0.0};
}

}  // namespace gramsmith::detail::expr

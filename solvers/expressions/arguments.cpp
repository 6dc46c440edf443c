#include <cmath>

#include <gramsmith/solvers/expressions/arguments.hpp>

namespace gramsmith::detail::expr {

Interval solutions(Relation relation, double scale, double offset) {
  const double end = offset / checked_scale(scale);
  if (relation == Relation::equal) {
    return {end, end};
  }
  return (relation == Relation::at_most) == (scale > 0.0) ? Interval{.upper = end}
                                                          : Interval{.lower = end};
}

double checked_scale(double scale) {
  if (!std::isfinite(scale) || scale == 0.0) {
    reject("the factor of the variable must be finite and not zero, but is ", scale);
  }
  return scale;
}

arma::mat offset_for_on(const Placement& placement, Offset kind) {
  if (kind == Offset::none || kind == Offset::number) {
    return arma::vec{placement.offset.front()};
  }
  return placement.offset.entries(placement.shape);
}

}  // namespace gramsmith::detail::expr

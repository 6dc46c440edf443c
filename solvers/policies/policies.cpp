#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/policies/policies.hpp>

namespace gramsmith::detail {

double checked_penalty(double penalty) {
  if (std::isnan(penalty) || penalty <= 0.0) {
    reject("the penalty schedule must give positive numbers, but gave ", penalty);
  }
  // A geometric schedule would overflow long before the iteration limit.
  return std::clamp(penalty, 1e-30, 1e30);
}

double AnyPenalty::first(double curvature, const Progress* warm) const {
  const double initial = checked_penalty(initial_ * curvature);
  // A fully grown penalty would move too slowly to a changed optimum.
  return warm == nullptr ? initial : std::max(initial, std::sqrt(initial * warm->penalty));
}

double AnyPenalty::next(double penalty, const Progress& last) const {
  return checked_penalty(next_(penalty, last));
}

}  // namespace gramsmith::detail

#pragma once

#include <algorithm>
#include <cmath>

#include <armadillo>

namespace gramsmith::detail {

inline double soft_threshold(double value, double amount) {
  return value - std::min(std::max(value, -amount), amount);
}

/// −weight·Σ log x, which is infinite unless every x is positive or the weight is zero.
double log_barrier(const arma::mat& values, double weight);

/// The positive root of x² − value·x − step, in the form that does not cancel.
inline double prox_of_log_barrier(double value, double step) {
  if (step == 0.0) {
    return value;
  }
  const double root = std::sqrt((value * value) + (4 * step));
  return value >= 0.0 ? (value + root) / 2 : 2 * step / (root - value);
}

/// The level above which the values stand out by `excess` in all.
double level_for_excess(const arma::vec& values, double excess);

/// The projection onto an ℓ1 ball: moves every value towards zero by the least amount after which
/// their absolute sum is at most `radius`.
void shrink_to_sum(arma::mat& values, double radius);

}  // namespace gramsmith::detail

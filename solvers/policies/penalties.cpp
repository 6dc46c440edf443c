#include <algorithm>
#include <bit>

#include <gramsmith/solvers/policies/penalties.hpp>

namespace gramsmith {
namespace {

constexpr double lagging_growth = 1.3;
constexpr double swinging_growth = 1.02;
/// The stop rule weighs the primal residual about this much more than the dual one.
constexpr double primal_weight = 8.0;
/// Residuals within this ratio count as balanced.
constexpr double most_imbalance = 3.0;

}  // namespace

double LinearPenalty::next_penalty(double penalty, const Progress& last) const {
  const bool lagging = last.primal_residual > last.dual_residual;
  return (lagging ? lagging_growth * penalty : penalty) + slope;
}

double BalancedPenalty::next_penalty(double penalty, const Progress& last) {
  // ADMM converges for a fixed penalty, so changes come ever more rarely.
  const std::size_t period = 2 + (2 * std::bit_floor(last.iteration / 32));
  if (last.iteration == 0 || last.iteration % period != 0) {
    return penalty;
  }
  const double primal = primal_weight * last.primal_residual;
  const double dual = last.dual_residual;
  if (primal > most_imbalance * dual) {
    return 2 * penalty;
  }
  return dual > most_imbalance * primal ? penalty / 2 : penalty;
}

double RisingPenalty::next_penalty(double penalty, const Progress& last) {
  const bool swings = last.primal_residual > std::max(last.step, last.dual_residual / 100);
  return swings ? swinging_growth * penalty : penalty;
}

}  // namespace gramsmith

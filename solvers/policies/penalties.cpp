#include <algorithm>
#include <bit>

#include <gramsmith/solvers/policies/penalties.hpp>

namespace gramsmith {

double LinearPenalty::next_penalty(double penalty, const Progress& last) const {
  const bool lagging = last.primal_residual > last.dual_residual;
  return (lagging ? 1.3 * penalty : penalty) + slope;
}

double BalancedPenalty::next_penalty(double penalty, const Progress& last) {
  // ADMM converges for a fixed penalty, so changes come ever more rarely.
  const std::size_t period = 2 + (2 * std::bit_floor(last.iteration / 32));
  if (last.iteration == 0 || last.iteration % period != 0) {
    return penalty;
  }
  const double primal = 8 * last.primal_residual;
  const double dual = last.dual_residual;
  if (primal > 3 * dual) {
    return 2 * penalty;
  }
  return dual > 3 * primal ? penalty / 2 : penalty;
}

double RisingPenalty::next_penalty(double penalty, const Progress& last) {
  const bool swings = last.primal_residual > std::max(last.step, last.dual_residual / 100);
  return swings ? 1.02 * penalty : penalty;
}

}  // namespace gramsmith

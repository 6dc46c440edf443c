#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/admm/travel_penalty.hpp>

namespace gramsmith::detail {
namespace {

// Tuned on six semidefinite models of 130 and 200 handwritten digits. Half or twice the bias takes
// 10 to 30 % more steps.
constexpr double primal_bias = 1.2;
constexpr double trusted_power = 0.85;
constexpr double largest_factor = 30.0;
/// Every change restarts the acceleration.
constexpr double least_factor = 1.5;
/// As a multiple of the other residual.
constexpr double lagging_dual = 50.0;
constexpr double lagging_primal = 300.0;

/// Returns ‖now − before‖², and keeps `now`.
double squared_way(arma::mat& before, const arma::mat& now) {
  before.resize(arma::size(now));
  before -= now;
  const double way =
      now.is_square() && !now.is_empty() ? frobenius_norm(lower(before)) : arma::norm(before);
  before = now;
  return way * way;
}

}  // namespace

double TravelPenalty::next(double penalty, std::size_t steps, const Progress& last,
                           const arma::mat& graph, const std::vector<BlockState>& blocks) {
  if (steps < next_change_) {
    return penalty;
  }
  // ADMM converges for a fixed penalty, so changes come ever more rarely.
  next_change_ = steps + 3 + (steps / 4);
  const bool first = graph_.is_empty();
  multipliers_.resize(blocks.size());
  images_.resize(blocks.size());
  image_multipliers_.resize(blocks.size());
  double primal = static_cast<double>(blocks.size()) * squared_way(graph_, graph);
  double dual = 0.0;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    primal += squared_way(images_[b], blocks[b].image);
    dual += squared_way(multipliers_[b], blocks[b].multiplier) +
            squared_way(image_multipliers_[b], blocks[b].image_multiplier);
  }
  if (first || primal + dual == 0.0) {
    return penalty;
  }
  const double ratio = primal_bias * std::sqrt(dual / primal) / penalty;
  double factor = std::clamp(std::pow(ratio, trusted_power), 1 / largest_factor, largest_factor);
  // A larger penalty makes the multipliers travel further, which would raise it again without end.
  // The same holds the other way, so neither residual is let fall far behind the other.
  if (last.dual_residual > lagging_dual * last.primal_residual) {
    factor = std::min(factor, 1.0);
  } else if (last.primal_residual > lagging_primal * last.dual_residual) {
    factor = std::max(
        factor,
        last.primal_residual > lagging_primal * lagging_dual * last.dual_residual ? 4.0 : 1.0);
  }
  return factor > least_factor || factor < 1 / least_factor ? penalty * factor : penalty;
}

}  // namespace gramsmith::detail

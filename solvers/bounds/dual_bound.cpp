#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <gramsmith/solvers/bounds/dual_bound.hpp>

namespace gramsmith::detail {
namespace {

constexpr double no_bound = -std::numeric_limits<double>::infinity();

/// In multiples of the step that moves a point by its own size. Longer ones lose digits.
constexpr std::array relative_steps{1e3, 1e5, 1e5, 1e5, 1e5, 1e5, 1e5, 1e5};
/// Of a prox, relative to its point.
constexpr double prox_rounding = 1e-13;

/// If no set limits the graph, a leftover slope counts only if it is rounding. It is then charged
/// against graphs of up to this many times the size.
constexpr double most_leftover = 1e-9;
constexpr double assumed_reach = 1e4;

constexpr double change_growth = 6.0;

/// The most that ⟨leftover, x⟩ can be.
double charge_for(const arma::mat& leftover, double slope_norm, Space space, const Reach& reach) {
  const double norm = arma::norm(leftover, "fro");
  if (norm == 0.0) {
    return 0.0;
  }
  double charge =
      norm <= most_leftover * slope_norm ? assumed_reach * reach.length * norm : -no_bound;
  charge = std::min(charge, norm * reach.frobenius);
  if (space == Space::spectrum) {
    charge = std::min(charge, arma::abs(leftover).max() * reach.trace_norm);
  } else if (std::isfinite(reach.row)) {
    charge = std::min(charge, reach.row * arma::accu(arma::max(arma::abs(leftover), 0)));
  }
  return charge;
}

class BoundSearch {
 public:
  explicit BoundSearch(const std::vector<DualPart>& parts) : parts_(parts), slopes_(parts.size()) {}

  /// With the part `taker` taking what the others leave.
  double bound(std::size_t taker, double factor) {
    arma::mat left;
    for (std::size_t k = 0; k < parts_.size(); ++k) {
      if (k == taker) {
        continue;
      }
      if (slopes_[k].is_empty()) {
        slopes_[k] = parts_[k].slope();
      }
      left.resize(arma::size(slopes_[k]));
      left -= factor * slopes_[k];
      if (!parts_[k].fixed_slope.is_empty()) {
        left -= parts_[k].fixed_slope;
      }
    }
    double sum = parts_[taker].least_at(left);
    for (std::size_t k = 0; k < parts_.size() && std::isfinite(sum); ++k) {
      sum += k == taker ? 0.0 : parts_[k].least_when_scaled(factor);
    }
    return std::isfinite(sum) ? sum : no_bound;
  }

 private:
  const std::vector<DualPart>& parts_;
  std::vector<arma::mat> slopes_;
};

}  // namespace

// These are steps of the proximal point method. Each gives an exact subgradient, and the longer the
// step, the less that differs from `slope`.
double least_value(const ConvexFunction& function, const arma::mat& slope, arma::mat near,
                   Space space, const Reach& reach) {
  const double size = reach.length;
  const double slope_norm = arma::norm(slope, "fro");
  const double force = std::max({slope_norm, reach.force, 1e-150});
  double best = no_bound;
  double last_leftover = -no_bound;
  for (const double relative_step : relative_steps) {
    const double step = relative_step * size / force;
    arma::mat point = near + step * slope;
    if (!function.prox(point, step) || !point.is_finite()) {
      break;
    }
    const arma::mat leftover = (point - near) / step;
    const double charge = charge_for(leftover, force, space, reach);
    const double rounding =
        prox_rounding * force * (arma::norm(point, "fro") + (step * slope_norm));
    const double value = function.value(point) - arma::dot(slope - leftover, point);
    if (std::isfinite(value)) {
      best = std::max(best, value - charge - rounding);
    }
    // A leftover that stays is a slope that the function cannot have.
    const double left = arma::norm(leftover, "fro");
    if (charge <= 1e-7 * std::abs(value) || charge <= 1e-9 * force * size ||
        left > 0.9 * std::exchange(last_leftover, left)) {
      break;
    }
    near = std::move(point);
  }
  return best;
}

std::optional<double> dual_bound(const std::vector<DualPart>& parts, double enough,
                                 double least_change, double most_change) {
  BoundSearch search(parts);
  double best = no_bound;
  const auto reaches_enough = [&](double factor) {
    for (std::size_t taker = 0; taker < parts.size() && best < enough; ++taker) {
      best = parts[taker].least_at ? std::max(best, search.bound(taker, factor)) : best;
    }
    return best >= enough;
  };
  bool done = reaches_enough(1.0) || parts.size() == 1;
  double change = least_change;
  while (!done) {
    const double before = best;
    // The bound is concave in the factor, so once it is finite and stops rising it will only fall.
    done = reaches_enough(1.0 - change) || reaches_enough(1.0 + change) ||
           (before > no_bound && best == before) || change == 1.0;
    change = std::min(change_growth * change, 1.0);
    done = done || change > most_change;
  }
  return best > no_bound ? std::optional(best) : std::nullopt;
}

}  // namespace gramsmith::detail

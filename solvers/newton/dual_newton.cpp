#include <algorithm>
#include <cmath>

#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/solvers/newton/dual_newton.hpp>
#include <gramsmith/solvers/spectral/spectral_projector.hpp>

namespace gramsmith::detail {
namespace {

/// The relative error of a Newton direction, which falls with the residual.
constexpr Interval direction_errors{1e-4, 1e-2};
constexpr int max_direction_steps = 200;
constexpr Interval damping_range{0.1, 1e4};
/// A step is of use if it leaves less than this share of the best residual so far.
constexpr double useful_fall = 0.8;
/// Past this many times the size of W, Y leaves few of its digits.
constexpr double largest_shift = 1e7;
/// The line search takes a slope this far past zero, or Armijo's share of the promised fall.
constexpr double slope_overshoot = 0.1;
constexpr double armijo_share = 1e-4;

}  // namespace

arma::vec Pins::read(const arma::mat& matrix) const {
  arma::vec coordinates(entries.size());
  for (std::size_t e = 0; e < entries.size(); ++e) {
    coordinates[e] = entries[e].weight * matrix.at(entries[e].row, entries[e].column);
  }
  return coordinates;
}

void Pins::add(const arma::vec& coordinates, arma::mat& matrix) const {
  for (std::size_t e = 0; e < entries.size(); ++e) {
    matrix.at(entries[e].row, entries[e].column) += coordinates[e] / entries[e].weight;
  }
}

DualNewton::DualNewton(const std::vector<const AnySet*>& sets, const Pins& pins,
                       const arma::mat& input)
    : sets_(sets),
      pins_(pins),
      input_(input),
      size_(arma::norm(input, "fro") + arma::norm(pins.wanted)),
      jacobian_(sets, pins.entries),
      values_(input.n_rows),
      projection_(arma::size(input)) {}

bool DualNewton::start(const arma::vec& shift) {
  useful_shift_ = shift_ = shift;
  decompose();
  match_trace();
  if (!project()) {
    return false;
  }
  useful_residual_ = residual();
  return true;
}

bool DualNewton::step() {
  constexpr int patience = 10;
  const double error = residual();
  const double size = std::max(arma::norm(values_), arma::norm(spectrum_.values));
  length_ = 1.0;
  if (error <= 4 * arma::datum::eps * size) {
    return true;
  }
  const double span = std::max(size, size_);
  jacobian_.move_to(values_, vectors_, std::max(arma::norm(values_, "inf"), error));
  const double relative = error / std::max(arma::norm(spectrum_.values), error);
  const arma::vec& direction =
      solver_.descend(excess_, jacobian_.diagonal(), damping_ * error / span,
                      {std::clamp(relative / 10, direction_errors.lower, direction_errors.upper),
                       max_direction_steps},
                      [&](const arma::vec& x, arma::vec& image) { image = jacobian_.times(x); });
  if (!search_along(direction)) {
    return false;
  }
  damping_ = std::clamp(length_ == 1.0 ? damping_ / 2 : 4 * damping_ / length_, damping_range.lower,
                        damping_range.upper);
  if (residual() < useful_fall * useful_residual_) {
    useful_residual_ = residual();
    useful_shift_ = shift_;
    idle_steps_ = 0;
  }
  return ++idle_steps_ <= patience &&
         arma::norm(shift_) <= largest_shift * std::max(size_, arma::norm(spectrum_.values));
}

bool DualNewton::search_along(const arma::vec& direction) {
  constexpr int max_trials = 6;
  const arma::vec origin = shift_;
  const double first_dual = dual();
  const double first_slope = arma::dot(excess_, direction);
  for (int trial = 0; trial < max_trials && first_slope < 0.0; ++trial) {
    shift_ = origin + length_ * direction;
    decompose();
    if (!project()) {
      return false;
    }
    // Near the optimum the dual's fall is lost in its rounding, but its slope still shows it.
    const double slope = arma::dot(excess_, direction);
    if (slope <= -slope_overshoot * first_slope ||
        dual() <= first_dual + (armijo_share * length_ * first_slope)) {
      return true;
    }
    length_ *= std::clamp(first_slope / (first_slope - slope), 0.1, 0.5);
  }
  return false;
}

double DualNewton::dual() const {
  return arma::dot(values_ - spectrum_.values / 2, spectrum_.values) -
         arma::dot(shift_, pins_.wanted);
}

void DualNewton::decompose() {
  vectors_ = input_;
  pins_.add(shift_, vectors_);
  eigensolver_.decompose(lower(vectors_), values_.memptr());
}

// With the whole diagonal pinned, Y may move along I. That keeps the eigenvectors, so the best such
// move is free, and it saves the steps that would find the rank.
void DualNewton::match_trace() {
  arma::vec on_diagonal(shift_.n_elem);
  std::ranges::transform(pins_.entries, on_diagonal.begin(), [](const PinnedEntry& entry) {
    return entry.row == entry.column ? 1.0 : 0.0;
  });
  if (arma::accu(on_diagonal) < static_cast<double>(values_.n_elem)) {
    return;
  }
  const double trace = arma::dot(on_diagonal, pins_.wanted);
  const auto surplus = [&](double move) {
    return arma::accu(project_spectrum(sets_, values_ + move, std::nullopt).values) - trace;
  };
  double high = 2 * (arma::norm(values_, "inf") + arma::norm(pins_.wanted, "inf"));
  double low = -high;
  if (std::abs(surplus(0.0)) <= 1e-9 * high || surplus(low) > 0.0 || surplus(high) < 0.0) {
    return;
  }
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (surplus(middle) > 0.0 ? high : low) = middle;
  }
  values_ += low;
  shift_ += low * on_diagonal;
}

bool DualNewton::project() {
  spectrum_ = project_spectrum(sets_, values_, std::nullopt);
  if (!spectrum_.converged) {
    return false;
  }
  if (arma::norm(spectrum_.values - values_, "inf") <= 1e-13 * arma::norm(values_, "inf")) {
    projection_ = input_;
    pins_.add(shift_, projection_);
  } else {
    add_outer(lower(projection_), 0.0, 1.0, columns(factor_of(vectors_, spectrum_.values)));
    add_outer(lower(projection_), 1.0, -1.0, columns(factor_of(vectors_, -spectrum_.values)));
  }
  excess_ = pins_.read(projection_) - pins_.wanted;
  return true;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <gramsmith/framework/base/vectorized.hpp>
#include <gramsmith/framework/linalg/row_shift.hpp>
#include <gramsmith/solvers/admm/column_kernels.hpp>
#include <gramsmith/solvers/admm/row_sum_newton.hpp>

namespace gramsmith::detail {
namespace {

constexpr int max_newton_steps = 300;
constexpr int max_backtracks = 30;
constexpr int max_cg_steps = 500;
/// Each stage of the continuation is this many times the last, and is solved to this tolerance.
constexpr double stage_growth = 4.0;
constexpr double stage_tolerance = 1e-3;
/// A step may pass the minimum along its line by this share of the first slope.
constexpr double allowed_overshoot = 0.1;
/// Of the row sums, relative to their size.
constexpr double sum_tolerance = 1e-12;
/// The pull on the sums is this many times weaker than their entries' hold on them.
constexpr double relative_stiffness = 100.0;

constexpr Interval dampings{1e-8, 1e4};
/// With less room above the shifts, a shortlist would be drawn up anew at every step.
constexpr double least_headroom = 1e-3;

GRAMSMITH_VECTORIZED
double largest_magnitude(const double* values, arma::uword length) {
  // Without their signs, doubles are ordered as their bits are, and every compiler vectorises that.
  std::int64_t largest = 0;
  for (arma::uword k = 0; k < length; ++k) {
    largest = std::max(largest, std::bit_cast<std::int64_t>(std::abs(values[k])));
  }
  return std::bit_cast<double>(largest);
}

}  // namespace

bool RowSumNewton::solve(const arma::mat& target, double weight, Prox prox) {
  prox_ = std::move(prox);
  values_.set_size(n_);
  slopes_.ones(n_);
  positions_.resize(n_);
  shortlist_.discard();
  shift_ *= std::exchange(weight_, weight) / weight;
  last_sums_ = shift_.is_empty() ? arma::zeros(n_) : wanted_.sums;
  stiffness_ =
      relative_stiffness * (shift_.is_empty() ? 1.0 : std::max(arma::mean(row_slopes_), 1.0));
  const bool reached =
      (!shift_.is_empty() && iterate(target, 1.0, sum_tolerance)) || start_afresh(target);
  exact_shift_ = shift_ + (rows_.fixed() ? 0.0 : 1.0 / stiffness_) * (wanted_.sums - last_sums_);
  return reached;
}

void RowSumNewton::find_wanted(double scale, const arma::vec& shift) {
  wanted_ = rows_.prox(last_sums_ - stiffness_ * shift, scale * stiffness_ / (2 * weight_));
  excess_ = -wanted_.sums;
}

bool RowSumNewton::start_afresh(const arma::mat& target) {
  const arma::uword n = n_;
  // Entries far above the row sums make this nearly a matching problem, where Newton's method
  // crawls. Following the answer from a shrunken A up to A itself keeps every stage easy.
  shift_.zeros(n);
  largest_ = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    map_column(target, j, 1.0, shift_, 1.0);
    largest_ = std::max(largest_, largest_magnitude(values_.memptr(), n - j));
  }
  find_wanted(1.0, shift_);
  const double wanted = arma::norm(wanted_.sums, "inf");
  double scale = wanted > 0.0 && largest_ > stage_growth * wanted ? wanted / largest_ : 1.0;
  for (arma::uword j = 0; j < n && rows_.fixed(); ++j) {
    map_column(target, j, scale, shift_, 1.0);
    add_clamped({values_.memptr(), n - j}, bounds_.column(j), excess_.memptr() + j);
  }
  if (rows_.fixed()) {
    shift_ = row_shift(-excess_);
  }
  while (scale < 1.0) {
    if (!iterate(target, scale, stage_tolerance)) {
      return false;
    }
    const double next = std::min(stage_growth * scale, 1.0);
    shift_ *= next / scale;
    scale = next;
  }
  return iterate(target, 1.0, sum_tolerance);
}

bool RowSumNewton::iterate(const arma::mat& target, double scale, double tolerance) {
  evaluate(target, scale, shift_);
  double damping = 1.0;
  for (int step = 0; step < max_newton_steps; ++step) {
    const double error = arma::norm(excess_, "inf");
    // Each free entry is a sum of terms as large as u, and rounded accordingly.
    const double rounding = 4 * arma::datum::eps * arma::norm(shift_, "inf") *
                            (row_slopes_.max() + (rows_.fixed() ? 0.0 : stiffness_));
    if (error <= std::max(tolerance * row_scale_, std::min(rounding, 1e-6 * row_scale_))) {
      return true;
    }
    const double relative = error / std::max(row_scale_, error);
    // A long step of a curved objective's prox flattens all the slopes alike.
    const double unit = free_.empty() ? 1.0 : std::min(row_slopes_.max(), 1.0);
    // Damping covers rows with no free entry, and bipartite patterns, where the Jacobian is
    // singular.
    const arma::vec& direction =
        solver_.descend(excess_, row_slopes_ + stiffness_ * wanted_.slopes,
                        unit * std::max(damping * relative, 1e-12),
                        {std::min(0.1, std::sqrt(relative)), max_cg_steps},
                        [this](const arma::vec& x, arma::vec& image) { times_jacobian(x, image); });
    // The dual is convex, so its slope along the direction is enough for a line search.
    const double first_slope = arma::dot(excess_, direction);
    double length = 1.0;
    for (int trial = 0; trial < max_backtracks; ++trial) {
      trial_shift_ = shift_ + length * direction;
      evaluate(target, scale, trial_shift_);
      const double slope = arma::dot(excess_, direction);
      if (slope <= -allowed_overshoot * first_slope || trial + 1 == max_backtracks) {
        break;
      }
      length *= std::clamp(first_slope / (first_slope - slope), 0.1, 0.9);
    }
    shift_ = trial_shift_;
    damping = std::clamp(length == 1.0 ? damping / 4 : damping * 2, dampings.lower, dampings.upper);
  }
  return false;
}

void RowSumNewton::map_column(const arma::mat& target, arma::uword j, double scale,
                              const arma::vec& shift, double nudge) {
  const arma::uword length = n_ - j;
  shift_column({values_.memptr(), length}, scale, target.colptr(j) + j, shift.memptr() + j);
  if (prox_) {
    slopes_.head(length) = values_.head(length) + nudge;
    prox_(j, scale, {values_.memptr(), length});
    prox_(j, scale, {slopes_.memptr(), length});
    slopes_.head(length) = (slopes_.head(length) - values_.head(length)) / nudge;
  }
}

void RowSumNewton::evaluate(const arma::mat& target, double scale, const arma::vec& shift) {
  const arma::uword n = n_;
  const bool shortlisted = !prox_ && shortlist_covers(target, scale, shift);
  find_wanted(scale, shift);
  row_slopes_.zeros(n);
  free_.clear();
  column_starts_.assign(1, 0);
  const double absolute_total =
      shortlisted ? add_shortlisted(shift) : add_all(target, scale, shift);
  row_scale_ = std::max(arma::norm(wanted_.sums, "inf"), absolute_total / static_cast<double>(n));
}

bool RowSumNewton::shortlist_covers(const arma::mat& target, double scale, const arma::vec& shift) {
  if (shortlist_.covers(scale, shift)) {
    return true;
  }
  const bool sparse = !free_.empty() && 2 * free_.size() < EntryShortlist::capacity(shift.n_elem);
  if (!sparse || headroom_ < least_headroom) {
    return false;
  }
  ceiling_ = shift + headroom_ * row_scale_ / (row_slopes_ + 1.0);
  if (shortlist_.draw_up(target, scale, ceiling_, bounds_)) {
    return true;
  }
  headroom_ /= 4;
  return false;
}

double RowSumNewton::add_all(const arma::mat& target, double scale, const arma::vec& shift) {
  const arma::uword n = n_;
  const double nudge = 1e-8 * (arma::norm(shift, "inf") + scale * largest_ + row_scale_) + 1e-300;
  // Pages that are never written cost nothing, and growing would copy the list again and again.
  free_.reserve(n * (n + 1) / 2);
  double absolute_total = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    map_column(target, j, scale, shift, nudge);
    const ColumnBounds bounds = bounds_.column(j);
    const std::span<const double> values(values_.memptr(), n - j);
    absolute_total += add_clamped(values, bounds, excess_.memptr() + j);
    const std::size_t count = find_between(values, bounds, positions_.data());
    double column_slope = 0.0;
    for (const std::uint32_t k : std::span(positions_.data(), count)) {
      if (const double slope = slopes_[k]; slope > 1e-30) {
        free_.emplace_back() = {static_cast<std::uint32_t>(j + k), static_cast<float>(slope)};
        row_slopes_[j + k] += slope;
        column_slope += slope;
      }
    }
    row_slopes_[j] += column_slope;
    column_starts_.push_back(free_.size());
  }
  return absolute_total;
}

double RowSumNewton::add_shortlisted(const arma::vec& shift) {
  excess_ += shortlist_.rest_sums();
  double absolute_total = shortlist_.rest_size();
  for (arma::uword j = 0; j < n_; ++j) {
    double below_diagonal = 0.0;
    for (const auto& [i, entry, bounds] : shortlist_.column(j)) {
      const double value = entry + shift[i] + shift[j];
      const double clamped = std::min(std::max(value, bounds.lower), bounds.upper);
      excess_[i] += clamped;
      below_diagonal += i > j ? clamped : 0.0;
      absolute_total += std::abs(clamped);
      if (value > bounds.lower && value < bounds.upper) {
        free_.emplace_back() = {i, 1.0F};
        row_slopes_[i] += 1.0;
      }
    }
    excess_[j] += below_diagonal;
    row_slopes_[j] += static_cast<double>(free_.size() - column_starts_.back());
    column_starts_.push_back(free_.size());
  }
  return absolute_total;
}

void RowSumNewton::times_jacobian(const arma::vec& direction, arma::vec& image) const {
  const arma::vec& slopes = wanted_.slopes;
  const double all_slopes = wanted_.total_held ? arma::accu(slopes) : 0.0;
  const double common = all_slopes > 0.0 ? arma::dot(slopes, direction) / all_slopes : 0.0;
  image = stiffness_ * slopes % (direction - common);
  for (arma::uword j = 0; j < direction.n_elem; ++j) {
    const double own = direction[j];
    double below_diagonal = 0.0;
    for (std::size_t entry = column_starts_[j]; entry < column_starts_[j + 1]; ++entry) {
      const arma::uword i = free_[entry].row;
      const double change = free_[entry].slope * (direction[i] + own);
      image[i] += change;
      below_diagonal += i > j ? change : 0.0;
    }
    image[j] += below_diagonal;
  }
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/kernels/row_shift.hpp>
#include <gramsmith/framework/kernels/row_sum_newton.hpp>

namespace gramsmith::detail {
namespace {

constexpr int max_newton_steps = 300;
constexpr int max_backtracks = 30;
constexpr int max_cg_steps = 500;

}  // namespace

bool RowSumNewton::solve(const arma::mat& target, double weight, Prox prox) {
  constexpr double tolerance = 1e-12;
  const arma::uword n = sums_.n_elem;
  prox_ = std::move(prox);
  values_.set_size(n);
  slopes_.ones(n);
  shift_ *= std::exchange(weight_, weight) / weight;
  if (!shift_.is_empty() && iterate(target, 1.0, tolerance)) {
    return true;
  }
  // Entries far above the row sums make this nearly a matching problem, where Newton's method
  // crawls. Following the answer from a shrunken A up to A itself keeps every stage easy.
  shift_.zeros(n);
  largest_ = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    map_column(target, j, 1.0, shift_, 1.0);
    largest_ = std::max(largest_, arma::norm(values_.head(n - j), "inf"));
  }
  const double wanted = arma::norm(sums_, "inf");
  double scale = wanted > 0.0 && largest_ > 4 * wanted ? wanted / largest_ : 1.0;
  evaluate(target, scale, shift_);
  shift_ = row_shift(-excess_);
  while (scale < 1.0) {
    if (!iterate(target, scale, 1e-3)) {
      return false;
    }
    const double next = std::min(4 * scale, 1.0);
    shift_ *= next / scale;
    scale = next;
  }
  return iterate(target, 1.0, tolerance);
}

bool RowSumNewton::iterate(const arma::mat& target, double scale, double tolerance) {
  evaluate(target, scale, shift_);
  double damping = 1.0;
  for (int step = 0; step < max_newton_steps; ++step) {
    const double error = arma::norm(excess_, "inf");
    // Each free entry is a sum of terms as large as u, and rounded accordingly.
    const double rounding = 4 * arma::datum::eps * arma::norm(shift_, "inf") * row_slopes_.max();
    if (error <= std::max(tolerance * row_scale_, std::min(rounding, 1e-6 * row_scale_))) {
      return true;
    }
    const double relative = error / std::max(row_scale_, error);
    // A long step of a curved objective's prox flattens all the slopes alike.
    const double unit = free_.empty() ? 1.0 : std::min(row_slopes_.max(), 1.0);
    const arma::vec direction = newton_direction(unit * std::max(damping * relative, 1e-12),
                                                 std::min(0.1, std::sqrt(relative)));
    // The dual is convex, so its slope along the direction is enough for a line search.
    const double first_slope = arma::dot(excess_, direction);
    double length = 1.0;
    for (int trial = 0; trial < max_backtracks; ++trial) {
      evaluate(target, scale, shift_ + length * direction);
      const double slope = arma::dot(excess_, direction);
      if (slope <= -0.1 * first_slope || trial + 1 == max_backtracks) {
        break;
      }
      length *= std::clamp(first_slope / (first_slope - slope), 0.1, 0.9);
    }
    shift_ += length * direction;
    damping = std::clamp(length == 1.0 ? damping / 4 : damping * 2, 1e-8, 1e4);
  }
  return false;
}

void RowSumNewton::map_column(const arma::mat& target, arma::uword j, double scale,
                              const arma::vec& shift, double nudge) {
  const arma::uword length = sums_.n_elem - j;
  values_.head(length) = scale * target.col(j).tail(length) + shift.tail(length) + shift[j];
  if (prox_) {
    slopes_.head(length) = values_.head(length) + nudge;
    prox_(j, scale, {values_.memptr(), length});
    prox_(j, scale, {slopes_.memptr(), length});
    slopes_.head(length) = (slopes_.head(length) - values_.head(length)) / nudge;
  }
}

void RowSumNewton::evaluate(const arma::mat& target, double scale, const arma::vec& shift) {
  const arma::uword n = sums_.n_elem;
  const double nudge = 1e-8 * (arma::norm(shift, "inf") + scale * largest_ + row_scale_) + 1e-300;
  excess_ = -sums_;
  row_slopes_.zeros(n);
  free_.clear();
  column_starts_.assign(1, 0);
  double absolute_total = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    map_column(target, j, scale, shift, nudge);
    const ColumnBounds bounds = bounds_.column(j);
    double below_diagonal = 0.0;
    double column_slope = 0.0;
    for (arma::uword k = 0; k < n - j; ++k) {
      const double value = values_[k];
      const double clamped = bounds.clamp(value, k);
      excess_[j + k] += clamped;
      below_diagonal += k > 0 ? clamped : 0.0;
      absolute_total += std::abs(clamped);
      if (value > bounds.lower[k] && value < bounds.upper[k] && slopes_[k] > 1e-30) {
        free_.push_back({static_cast<std::uint32_t>(j + k), static_cast<float>(slopes_[k])});
        row_slopes_[j + k] += slopes_[k];
        column_slope += slopes_[k];
      }
    }
    excess_[j] += below_diagonal;
    row_slopes_[j] += column_slope;
    column_starts_.push_back(free_.size());
  }
  row_scale_ = std::max(arma::norm(sums_, "inf"), absolute_total / static_cast<double>(n));
}

// Conjugate gradients with a diagonal preconditioner. Damping covers rows with no free entry, and
// bipartite patterns, where the Jacobian is singular.
arma::vec RowSumNewton::newton_direction(double damping, double accuracy) const {
  const arma::vec diagonal = row_slopes_ + damping;
  arma::vec direction(excess_.n_elem);
  arma::vec residual = -excess_;
  arma::vec search = residual / diagonal;
  double energy = arma::dot(residual, search);
  const double goal = accuracy * arma::norm(excess_);
  for (int step = 0; step < max_cg_steps && arma::norm(residual) > goal; ++step) {
    const arma::vec image = times_jacobian(search) + damping * search;
    const double length = energy / arma::dot(search, image);
    direction += length * search;
    residual -= length * image;
    const double next_energy = arma::dot(residual, residual / diagonal);
    search = residual / diagonal + (next_energy / energy) * search;
    energy = next_energy;
  }
  return direction;
}

arma::vec RowSumNewton::times_jacobian(const arma::vec& direction) const {
  arma::vec image(direction.n_elem);
  for (arma::uword j = 0; j < direction.n_elem; ++j) {
    double below_diagonal = 0.0;
    for (std::size_t entry = column_starts_[j]; entry < column_starts_[j + 1]; ++entry) {
      const arma::uword i = free_[entry].row;
      const double change = free_[entry].slope * (direction[i] + direction[j]);
      image[i] += change;
      below_diagonal += i > j ? change : 0.0;
    }
    image[j] += below_diagonal;
  }
  return image;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>

#include <gramsmith/framework/kernels/row_shift.hpp>
#include <gramsmith/framework/kernels/row_sum_newton.hpp>

namespace gramsmith::detail {
namespace {

constexpr int max_newton_steps = 300;
constexpr int max_backtracks = 30;
constexpr int max_cg_steps = 500;

}  // namespace

bool RowSumNewton::solve(const arma::mat& target) {
  constexpr double tolerance = 1e-12;
  if (!shift_.is_empty() && iterate(target, 1.0, tolerance)) {
    return true;
  }
  // Entries far above the row sums make this nearly a matching problem, where Newton's method
  // crawls. Following the answer from a shrunken A up to A itself keeps every stage easy.
  const double largest = arma::abs(arma::trimatl(target)).eval().max();
  const double wanted = arma::norm(sums_, "inf");
  double scale = wanted > 0.0 && largest > 4 * wanted ? wanted / largest : 1.0;
  shift_.zeros(sums_.n_elem);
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
    const double rounding = 4 * arma::datum::eps * arma::norm(shift_, "inf") * free_counts_.max();
    if (error <= std::max(tolerance * row_scale_, std::min(rounding, 1e-6 * row_scale_))) {
      return true;
    }
    const double relative = error / std::max(row_scale_, error);
    const arma::vec direction =
        newton_direction(std::max(damping * relative, 1e-12), std::min(0.1, std::sqrt(relative)));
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

void RowSumNewton::evaluate(const arma::mat& target, double scale, const arma::vec& shift) {
  const arma::uword n = sums_.n_elem;
  excess_ = -sums_;
  free_counts_.zeros(n);
  free_rows_.clear();
  column_starts_.assign(1, 0);
  double absolute_total = 0.0;
  for (arma::uword j = 0; j < n; ++j) {
    const ColumnBounds bounds = bounds_.column(j);
    const double* entries = target.colptr(j);
    double below_diagonal = 0.0;
    for (arma::uword i = j; i < n; ++i) {
      const double shifted = (scale * entries[i]) + shift[i] + shift[j];
      const double clamped = bounds.clamp(shifted, i - j);
      excess_[i] += clamped;
      below_diagonal += i > j ? clamped : 0.0;
      absolute_total += std::abs(clamped);
      if (shifted > bounds.lower[i - j] && shifted < bounds.upper[i - j]) {
        free_rows_.push_back(static_cast<std::uint32_t>(i));
        free_counts_[i] += 1.0;
      }
    }
    excess_[j] += below_diagonal;
    free_counts_[j] += static_cast<double>(free_rows_.size() - column_starts_.back());
    column_starts_.push_back(free_rows_.size());
  }
  row_scale_ = std::max(arma::norm(sums_, "inf"), absolute_total / static_cast<double>(n));
}

// Conjugate gradients with a diagonal preconditioner. Damping covers rows with no free entry, and
// bipartite patterns, where the Jacobian is singular.
arma::vec RowSumNewton::newton_direction(double damping, double accuracy) const {
  const arma::vec diagonal = free_counts_ + damping;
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
      const arma::uword i = free_rows_[entry];
      const double change = direction[i] + direction[j];
      image[i] += change;
      below_diagonal += i > j ? change : 0.0;
    }
    image[j] += below_diagonal;
  }
  return image;
}

}  // namespace gramsmith::detail

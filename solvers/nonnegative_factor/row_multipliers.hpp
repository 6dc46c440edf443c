#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/base/padded_rows.hpp>
#include <gramsmith/solvers/nonnegative_factor/row_kernels.hpp>

namespace gramsmith::detail {

/// The augmented Lagrangian of BBᵀ1 = s. With u = Bᵀ1 and the multipliers m = y + ρ(Bu − s), it
/// adds muᵀ + 1mᵀB to the gradient.
template <class Real>
class RowMultipliers {
 public:
  /// There are none if `sums` is empty.
  explicit RowMultipliers(arma::vec sums);

  [[nodiscard]] std::span<const Real> values() const { return values_; }

  /// Finds m on a run of rows, and adds their mᵀB to `pull`.
  void measure(const PaddedRows<Real>& factor, RowRun run, const arma::vec& totals, double* pull);

  /// ‖Bu − s‖, and the same over ‖s‖.
  [[nodiscard]] double violation() const { return arma::norm(errors_); }
  [[nodiscard]] double relative_violation() const;

  /// ⟨B, its part of the gradient⟩
  [[nodiscard]] double on_factor() const;

  /// About the curvature that it adds.
  [[nodiscard]] double penalty() const { return penalty_; }

  /// Moves y to m if the steps have come close enough to rest, and says whether they had.
  bool advance(double stationarity);

 private:
  arma::vec sums_;
  arma::vec settled_;
  arma::vec errors_;
  std::vector<Real> values_;
  /// Brings the penalty to the scale of the rest, since ‖u‖² is Σ s.
  double unit_;
  double penalty_;
  double last_violation_ = std::numeric_limits<double>::infinity();
  std::size_t steps_ = 0;
};

}  // namespace gramsmith::detail

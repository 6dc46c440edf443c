#pragma once

#include <cstdint>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/kernels/entry_bounds.hpp>

namespace gramsmith::detail {

/// The projection of A onto entry bounds and row sums is clamp(A_ij + u_i + u_j). This finds u by a
/// damped semismooth Newton method on the dual, starting from the previous call's answer.
class RowSumNewton {
 public:
  RowSumNewton(EntryBounds& bounds, arma::vec sums) : bounds_(bounds), sums_(std::move(sums)) {}

  /// Reads the lower triangle. Returns false if the row sums were not reached.
  bool solve(const arma::mat& target);

  [[nodiscard]] const arma::vec& shift() const { return shift_; }

  /// The row sums less the wanted ones: the gradient of the dual.
  [[nodiscard]] const arma::vec& excess() const { return excess_; }

 private:
  bool iterate(const arma::mat& target, double scale, double tolerance);

  /// Sets the excess and the free entries for `scale`·A and `shift`.
  void evaluate(const arma::mat& target, double scale, const arma::vec& shift);

  [[nodiscard]] arma::vec newton_direction(double damping, double accuracy) const;
  [[nodiscard]] arma::vec times_jacobian(const arma::vec& direction) const;

  EntryBounds& bounds_;
  arma::vec sums_;
  arma::vec shift_;
  arma::vec excess_;
  /// The entries strictly inside their bounds, as rows in each column of the lower triangle.
  std::vector<std::uint32_t> free_rows_;
  std::vector<std::size_t> column_starts_;
  arma::vec free_counts_;
  /// The size of the rows' absolute sums, which errors are relative to.
  double row_scale_ = 0.0;
};

}  // namespace gramsmith::detail

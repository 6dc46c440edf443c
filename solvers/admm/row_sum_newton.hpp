#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/framework/model/entry_bounds.hpp>
#include <gramsmith/solvers/admm/entry_shortlist.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>

namespace gramsmith::detail {

/// The projection of A onto entry bounds and row sums is clamp(A_ij + u_i + u_j), and with an
/// entrywise objective it is clamp(prox(A_ij + u_i + u_j)). This finds u by a damped semismooth
/// Newton method on the dual, starting from the previous call's answer.
///
/// Where the sums r are not fixed but have a function φ, the dual has kinks. A weak pull of r to
/// its last value rounds them: the sums wanted are then prox_φ(r_last − S·u) for a large stiffness
/// S.
class RowSumNewton {
 public:
  /// Acts on a column's entries from the diagonal down, with its step multiplied by `scale`.
  using Prox = std::function<void(arma::uword column, double scale, std::span<double>)>;

  RowSumNewton(EntryBounds& bounds, RowFunction rows)
      : bounds_(bounds), rows_(std::move(rows)), n_(rows_.lower().n_elem) {}

  /// Reads the lower triangle. The multipliers are `weight`·u. Returns false if the row sums were
  /// not reached.
  bool solve(const arma::mat& target, double weight, Prox prox);

  [[nodiscard]] const arma::vec& shift() const { return shift_; }

  /// The u that φ itself gives the sums reached. It differs from `shift` by the pull.
  [[nodiscard]] const arma::vec& exact_shift() const { return exact_shift_; }
  [[nodiscard]] const RowFunction& rows() const { return rows_; }
  [[nodiscard]] const arma::vec& sums() const { return wanted_.sums; }
  /// The row sums less the wanted ones: the gradient of the dual.
  [[nodiscard]] const arma::vec& excess() const { return excess_; }

 private:
  struct FreeEntry {
    std::uint32_t row;
    float slope;
  };

  /// From no earlier answer.
  bool start_afresh(const arma::mat& target);
  void find_wanted(double scale, const arma::vec& shift);
  bool iterate(const arma::mat& target, double scale, double tolerance);

  /// Sets the excess and the free entries for `scale`·A and `shift`.
  void evaluate(const arma::mat& target, double scale, const arma::vec& shift);

  /// Whether the shortlist holds at `shift`, once drawn up afresh if that looks worth it.
  bool shortlist_covers(const arma::mat& target, double scale, const arma::vec& shift);

  /// The two ways to evaluate. Each returns the absolute sum of the lower triangle.
  double add_all(const arma::mat& target, double scale, const arma::vec& shift);
  double add_shortlisted(const arma::vec& shift);

  /// Sets the values of column j before the clamp, and their slopes over a change of `nudge`.
  void map_column(const arma::mat& target, arma::uword j, double scale, const arma::vec& shift,
                  double nudge);

  void times_jacobian(const arma::vec& direction, arma::vec& image) const;

  EntryBounds& bounds_;
  RowFunction rows_;
  arma::uword n_;
  RowFunction::Prox wanted_;
  arma::vec last_sums_;
  double stiffness_ = 1.0;
  arma::vec exact_shift_;
  Prox prox_;
  double weight_ = 0.0;
  /// The largest entry of A, or of its prox.
  double largest_ = 0.0;
  arma::vec shift_;
  arma::vec trial_shift_;
  arma::vec excess_;
  arma::vec values_;
  arma::vec slopes_;
  std::vector<std::uint32_t> positions_;
  /// The entries that move with u, in each column of the lower triangle.
  std::vector<FreeEntry> free_;
  std::vector<std::size_t> column_starts_;
  /// The diagonal of the Jacobian.
  arma::vec row_slopes_;
  /// The size of the rows' absolute sums, which errors are relative to.
  double row_scale_ = 0.0;
  DiagonalCG solver_;
  EntryShortlist shortlist_;
  arma::vec ceiling_;
  /// How far the ceiling lies above u, as a share of the mean free entry in the row.
  double headroom_ = 0.5;
};

}  // namespace gramsmith::detail

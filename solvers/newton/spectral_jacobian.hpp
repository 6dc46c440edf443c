#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// An entry of the lower triangle. Its coordinate is its value times `weight`, so that coordinates
/// have the norm of the symmetric matrix that they stand for.
struct PinnedEntry {
  arma::uword row;
  arma::uword column;
  double weight;
};

/// The derivative of the projection onto convex spectral sets, between a few entries. At
/// V = Q diag(d) Qᵀ, whose eigenvalues project to p, it multiplies entry (k, l) of QᵀHQ by
/// (p_k − p_l) / (d_k − d_l), and acts on its diagonal as the derivative of d ↦ p does.
class SpectralJacobian {
 public:
  /// Both must outlive it.
  SpectralJacobian(const std::vector<const AnySet*>& sets, const std::vector<PinnedEntry>& entries)
      : sets_(sets), entries_(entries) {}

  /// Takes ascending eigenvalues. `size` is what small changes of them are relative to.
  void move_to(const arma::vec& values, const arma::mat& vectors, double size);

  [[nodiscard]] arma::vec times(const arma::vec& direction);

  /// Nearly the diagonal, for a preconditioner.
  [[nodiscard]] arma::vec diagonal();

 private:
  void find_ratios(const arma::vec& projected);

  /// The entries of BᵀC + CᵀB, where B is the rows of `basis` from `first_` on that C has.
  [[nodiscard]] arma::vec sample(const arma::mat& basis, const arma::mat& other) const;

  /// What the eigenvalues' effect on each other adds to the ratios' part of `times`.
  [[nodiscard]] arma::vec coupling(const arma::vec& direction) const;

  const std::vector<const AnySet*>& sets_;
  const std::vector<PinnedEntry>& entries_;
  double size_ = 0.0;
  arma::vec values_;
  /// Qᵀ
  arma::mat basis_;
  /// Among the lowest eigenvalues the ratios are often all 0, and among the highest all 1. The
  /// larger group's is `base_`, and only the others' rows, from `first_` on, are stored: less the
  /// base, and halved where the mirror image is stored too.
  double base_ = 0.0;
  arma::uword first_ = 0;
  arma::mat ratios_;
  /// What stands in for the ratio of an eigenvalue with itself.
  arma::vec own_ratios_;
  arma::mat spread_;
  arma::mat turned_;
};

}  // namespace gramsmith::detail

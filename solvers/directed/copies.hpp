#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/solvers/directed/pieces.hpp>

namespace gramsmith::detail {

/// What ADMM holds for one piece.
struct PieceCopy {
  /// AZ and L, at which the step began.
  arma::mat image;
  arma::mat multiplier;
  /// X, and the image of the new Z.
  arma::mat copy;
  arma::mat next;
  /// The image and the multiplier at the last restart.
  arma::mat first_image;
  arma::mat first_multiplier;
  /// ρ_b, over the common penalty.
  double share = 1.0;
  double penalty = 1.0;
  double seconds = 0.0;

  /// A subgradient of the piece at X.
  [[nodiscard]] arma::mat slope() const { return multiplier + (penalty * (image - copy)); }
};

/// Sets each `next` to the image of argmin Σ ρ_b ‖A_b Z − X_b + L_b / ρ_b‖². That is a mean, or a
/// formula for one product, and otherwise takes conjugate gradients.
void reconcile(const SplitModel& pieces, std::vector<PieceCopy>& copies);

}  // namespace gramsmith::detail

#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/linalg/conjugate_gradients.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>
#include <gramsmith/solvers/newton/spectral_jacobian.hpp>
#include <gramsmith/solvers/spectral/spectrum_projection.hpp>

namespace gramsmith::detail {

/// Entries that must take given values.
struct Pins {
  std::vector<PinnedEntry> entries;
  /// In the entries' coordinates.
  arma::vec wanted;

  [[nodiscard]] arma::vec read(const arma::mat& matrix) const;

  /// Adds to the lower triangle.
  void add(const arma::vec& coordinates, arma::mat& matrix) const;
};

/// The nearest matrix to W in convex spectral sets with some entries pinned is X = Π(W + Y), where
/// Y is zero at the others. This finds Y by a damped semismooth Newton method on the dual (Qi and
/// Sun, SIAM J. Matrix Anal. Appl., 2006). Everything given to it must outlive it.
class DualNewton {
 public:
  DualNewton(const std::vector<const AnySet*>& sets, const Pins& pins, const arma::mat& input);

  /// Returns false if the spectral sets have no projection.
  bool start(const arma::vec& shift);

  /// Returns false if it is in trouble, as it is when the sets have nothing in common. Then only
  /// `useful_shift` means anything.
  bool step();

  /// The coordinates of Y, now and when the residual last fell.
  [[nodiscard]] const arma::vec& shift() const { return shift_; }
  [[nodiscard]] const arma::vec& useful_shift() const { return useful_shift_; }

  /// How far X is from the pins: the norm of the dual's gradient.
  [[nodiscard]] double residual() const { return arma::norm(excess_); }

  /// The share of the last Newton step that the line search took.
  [[nodiscard]] double length() const { return length_; }

  /// The lower triangle of X.
  [[nodiscard]] const arma::mat& projection() const { return projection_; }

  /// Of W + Y.
  [[nodiscard]] const arma::vec& values() const { return values_; }
  [[nodiscard]] const arma::mat& vectors() const { return vectors_; }
  [[nodiscard]] const ProjectedSpectrum& spectrum() const { return spectrum_; }

 private:
  void decompose();
  void match_trace();
  bool project();
  bool search_along(const arma::vec& direction);
  [[nodiscard]] double dual() const;

  const std::vector<const AnySet*>& sets_;
  const Pins& pins_;
  const arma::mat& input_;
  /// ‖W‖ plus the norm of the pinned values.
  double size_;
  FullEigensolver eigensolver_;
  SpectralJacobian jacobian_;
  DiagonalCG solver_;

  arma::vec shift_;
  arma::vec values_;
  arma::mat vectors_;
  ProjectedSpectrum spectrum_;
  arma::mat projection_;
  arma::vec excess_;

  double length_ = 1.0;
  double damping_ = 0.1;
  arma::vec useful_shift_;
  double useful_residual_ = 0.0;
  int idle_steps_ = 0;
};

}  // namespace gramsmith::detail

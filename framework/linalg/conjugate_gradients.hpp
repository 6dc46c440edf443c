#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// Conjugate gradients with a diagonal preconditioner. It keeps its vectors between solves.
class DiagonalCG {
 public:
  struct Limits {
    /// Of the residual, relative to the gradient.
    double accuracy;
    int steps;
  };

  /// The x with (J + damping·I) x = −gradient, valid until the next call. `times(x, image)` applies
  /// J, which is positive semidefinite with about this `diagonal`.
  template <class Times>
  const arma::vec& descend(const arma::vec& gradient, const arma::vec& diagonal, double damping,
                           const Limits& limits, const Times& times) {
    solution_.zeros(gradient.n_elem);
    residual_ = -gradient;
    search_ = residual_ / (diagonal + damping);
    double energy = arma::dot(residual_, search_);
    const double goal = limits.accuracy * limits.accuracy * arma::dot(gradient, gradient);
    for (int step = 0; step < limits.steps && arma::dot(residual_, residual_) > goal; ++step) {
      times(search_, image_);
      image_ += damping * search_;
      const double curvature = arma::dot(search_, image_);
      if (curvature <= 0.0) {
        break;
      }
      solution_ += energy / curvature * search_;
      residual_ -= energy / curvature * image_;
      image_ = residual_ / (diagonal + damping);
      const double next_energy = arma::dot(residual_, image_);
      search_ = image_ + (next_energy / energy) * search_;
      energy = next_energy;
    }
    return solution_;
  }

 private:
  arma::vec solution_;
  arma::vec residual_;
  arma::vec search_;
  arma::vec image_;
};

}  // namespace gramsmith::detail

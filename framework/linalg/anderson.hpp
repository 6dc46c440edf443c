#pragma once

#include <armadillo>

namespace gramsmith::detail {

/// Anderson acceleration of a fixed-point iteration u ← F(u): the mix of the last few images whose
/// residuals F(u) − u cancel best. The caller guards against a mix that does worse.
class Anderson {
 public:
  explicit Anderson(arma::uword memory) : memory_(memory) {}

  /// The next point to try. It is `image` itself after a reset.
  arma::vec mix(const arma::vec& image, const arma::vec& residual);

  void reset() { count_ = 0; }

  /// Whether the last mix differs from its image.
  [[nodiscard]] bool extrapolated() const { return count_ > 1; }

 private:
  arma::uword memory_;
  arma::uword count_ = 0;
  arma::vec last_image_;
  arma::vec last_residual_;
  /// Differences between consecutive images and residuals, in a ring of columns.
  arma::mat images_;
  arma::mat residuals_;
  arma::mat gram_;
  arma::vec image_squares_;
};

}  // namespace gramsmith::detail

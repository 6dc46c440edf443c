#pragma once

#include <algorithm>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith {

/// The squared difference from W up to `width`, and beyond that a line, so outliers pull less.
class HuberLoss {
 public:
  static constexpr std::string_view name = "huber";
  static constexpr std::string_view formula =
      "Σ huber(G_ij − W_ij): d² up to the width, then linear";

  explicit HuberLoss(double width)
      : width_(detail::checked_radius(detail::checked_finite(width, "the width of huber"),
                                      "the width of huber")) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& input) const {
    const arma::mat inner = arma::clamp(graph - input, -width_, width_);
    return arma::accu(inner % (2 * (graph - input) - inner));
  }
  [[nodiscard]] double prox(double point, double step, double input, arma::uword /*i*/,
                            arma::uword /*j*/) const {
    const double reach = 2 * step * width_;
    return std::clamp(input + ((point - input) / (1.0 + (2 * step))), point - reach, point + reach);
  }

 private:
  double width_;
};

}  // namespace gramsmith

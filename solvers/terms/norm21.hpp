#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// The sum of the rows' lengths, which makes whole rows zero.
class Norm21 {
 public:
  static constexpr std::string_view name = "norm21";
  static constexpr std::string_view formula = "Σ_i ‖row i of Z‖";
  /// Shrinking rows loses symmetry, so a symmetric graph needs a copy of itself for this term.
  static constexpr bool breaks_symmetry = true;

  explicit Norm21(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return weight_ * arma::accu(lengths_of(graph));
  }

  void prox(arma::mat& point, double step, const arma::mat& /*input*/) const {
    const double cut = weight_ * step;
    arma::vec kept = lengths_of(point);
    kept.transform([cut](double length) { return length > cut ? 1.0 - (cut / length) : 0.0; });
    point.each_col() %= kept;
  }

 private:
  static arma::vec lengths_of(const arma::mat& matrix) {
    return arma::sqrt(arma::sum(arma::square(matrix), 1));
  }

  double weight_;
};

}  // namespace gramsmith

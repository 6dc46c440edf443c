#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Keeps every degree positive, so that no point is isolated.
class DegreeBarrier {
 public:
  static constexpr std::string_view name = "degree-barrier";
  static constexpr std::string_view formula = "−Σ log (G1)_i";

  explicit DegreeBarrier(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}
  static DegreeBarrier default_for(const arma::mat& /*input*/) { return DegreeBarrier{}; }

  [[nodiscard]] double value(const arma::vec& degrees) const {
    return detail::log_barrier(degrees, weight_);
  }
  [[nodiscard]] double prox_row_sum(double point, double step, arma::uword /*i*/) const {
    return detail::prox_of_log_barrier(point, weight_ * step);
  }

 private:
  double weight_;
};

}  // namespace gramsmith

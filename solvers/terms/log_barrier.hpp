#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Keeps every entry positive. It is meant for a map such as the diagonal.
class LogBarrier {
 public:
  static constexpr std::string_view name = "log-barrier";
  static constexpr std::string_view formula = "−Σ log G_ij";

  explicit LogBarrier(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return detail::log_barrier(graph, weight_);
  }
  [[nodiscard]] double prox(double point, double step, double /*input*/, arma::uword /*i*/,
                            arma::uword /*j*/) const {
    return detail::prox_of_log_barrier(point, weight_ * step);
  }

 private:
  double weight_;
};

}  // namespace gramsmith

#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// The norm itself, and not its square.
class FrobeniusNorm {
 public:
  static constexpr std::string_view name = "frobenius-norm";
  static constexpr std::string_view formula = "‖G‖_F";

  explicit FrobeniusNorm(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}

  [[nodiscard]] double value(const arma::mat& graph, const arma::mat& /*input*/) const {
    return weight_ * arma::norm(graph, "fro");
  }
  void prox(arma::mat& point, double step, const arma::mat& /*input*/) const {
    const double norm = arma::norm(point, "fro");
    point *= norm > weight_ * step ? 1.0 - (weight_ * step / norm) : 0.0;
  }

 private:
  double weight_;
};

}  // namespace gramsmith

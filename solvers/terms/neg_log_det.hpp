#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/linalg/shrinkage.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith {

/// Keeps the graph positive definite.
class NegLogDet {
 public:
  static constexpr std::string_view name = "neg-log-det";
  static constexpr std::string_view formula = "−log det G";

  explicit NegLogDet(double weight = 1.0) : weight_(detail::checked_weight(weight, name)) {}
  static NegLogDet default_for(const arma::mat& /*input*/) { return NegLogDet{}; }

  [[nodiscard]] double value(const arma::vec& eigenvalues) const {
    return detail::log_barrier(eigenvalues, weight_);
  }
  void prox_spectrum(arma::vec& eigenvalues, double step) const {
    eigenvalues.transform(
        [&](double value) { return detail::prox_of_log_barrier(value, weight_ * step); });
  }

 private:
  double weight_;
};

}  // namespace gramsmith

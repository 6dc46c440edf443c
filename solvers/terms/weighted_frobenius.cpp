#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/solvers/terms/weighted_frobenius.hpp>

namespace gramsmith {

WeightedFrobenius::WeightedFrobenius(const arma::mat& weights)
    : weights_(weights, "the matrix of weights") {
  detail::require_nonnegative(weights, "the weights");
  if (weights_->is_zero()) {
    detail::reject("the weights are all zero, so every graph is as good as any other");
  }
}

double WeightedFrobenius::value(const arma::mat& graph, const arma::mat& input) const {
  return arma::accu(*weights_ % arma::square(graph - input));
}

Curvature WeightedFrobenius::curvature(const arma::mat& /*input*/) const {
  return {.least = 2 * weights_->min(), .typical = 2 * arma::median(arma::nonzeros(*weights_))};
}

}  // namespace gramsmith

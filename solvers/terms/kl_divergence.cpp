#include <cmath>
#include <functional>
#include <numeric>

#include <gramsmith/solvers/terms/kl_divergence.hpp>

namespace gramsmith {
namespace {

/// Wright's ω(z), the root of ω + log ω = z. Lambert's W(exp z) is the same, but overflows.
double wright_omega(double z) {
  if (z < -37.0) {
    return std::exp(z);
  }
  if (z > 1e18) {
    return z;
  }
  const double softplus = z > 37.0 ? z : std::log1p(std::exp(z));
  double omega = softplus * (1.0 - (std::log1p(softplus) / (2.0 + softplus)));
  // That is within 2%, and Fritsch's step is of the fourth order.
  for (int step = 0; step < 2; ++step) {
    const double residual = z - omega - std::log(omega);
    const double q = (1.0 + omega) * (1.0 + omega + (2 * residual / 3));
    omega *= 1.0 + (residual / (1.0 + omega) * (q - residual / 2) / (q - residual));
  }
  return omega;
}

double divergence(double entry, double input) {
  if (entry <= 0.0) {
    return entry == 0.0 ? input : arma::datum::inf;
  }
  return (entry * (std::log(entry) - std::log(input))) - entry + input;
}

}  // namespace

double KLDivergence::value(const arma::mat& graph, const arma::mat& input) {
  return std::transform_reduce(graph.begin(), graph.end(), input.begin(), 0.0, std::plus(),
                               divergence);
}

// The root of log(g / w) + (g − v) / step = 0.
double KLDivergence::prox(double point, double step, double input, arma::uword /*i*/,
                          arma::uword /*j*/) {
  return input > 0.0 ? step * wright_omega((point / step) + std::log(input / step)) : 0.0;
}

}  // namespace gramsmith

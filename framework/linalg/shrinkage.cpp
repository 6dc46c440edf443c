#include <algorithm>
#include <cmath>
#include <utility>

#include <gramsmith/framework/linalg/shrinkage.hpp>

namespace gramsmith::detail {

// Newton's method on the sum that a threshold leaves, which is convex and piecewise linear. It
// rises to the root in a few passes, with no sort and no copy.
void shrink_to_sum(arma::mat& values, double radius) {
  double threshold = 0.0;
  for (arma::uword above = values.n_elem + 1;;) {
    double left = 0.0;
    arma::uword count = 0;
    for (const double value : values) {
      left += std::max(std::abs(value) - threshold, 0.0);
      count += std::abs(value) > threshold ? 1 : 0;
    }
    if (left <= radius) {
      break;
    }
    threshold += (left - radius) / static_cast<double>(count);
    if (std::exchange(above, count) == count) {
      break;
    }
  }
  values -= arma::clamp(values, -threshold, threshold);
}

double log_barrier(const arma::mat& values, double weight) {
  if (weight == 0.0) {
    return 0.0;
  }
  return values.min() > 0.0 ? -weight * arma::accu(arma::log(values)) : arma::datum::inf;
}

double level_for_excess(const arma::vec& values, double excess) {
  const arma::vec sorted = arma::sort(values, "descend");
  const arma::vec counts = arma::regspace(1, static_cast<double>(sorted.n_elem));
  return arma::max((arma::cumsum(sorted) - excess) / counts);
}

}  // namespace gramsmith::detail

#include <gramsmith/experiments/cli/kind.hpp>

namespace gramsmith::detail {

std::string infer_kind(const Dataset& data) {
  const arma::mat& values = data.values;
  if (data.stacked && !looks_like_distances(values)) {
    return "kernels";
  }
  if (!values.is_square()) {
    return "features";
  }
  if (!data.sparse && !values.is_symmetric(0.05)) {
    reject("the matrix is square but not symmetric, so it could be features or a directed graph; ",
           "say which with --kind features or --kind similarity");
  }
  if (looks_like_distances(values)) {
    reject("the matrix looks like distances, not similarities; say which with --kind distance or ",
           "--kind similarity");
  }
  return "similarity";
}

bool looks_like_distances(const arma::mat& matrix) {
  const double rounding = distance_rounding * matrix.max();
  if (rounding <= 0.0 || matrix.diag().max() > rounding || matrix.min() < -rounding) {
    return false;
  }
  const arma::uword n = matrix.n_rows;
  const arma::mat roots = arma::sqrt(arma::clamp(matrix, rounding, arma::datum::inf));
  // A few detours are enough to expose a graph. The margin allows for cosine and rounded distances.
  for (arma::uword via = 0; via < n; via += 1 + (n / 16)) {
    for (arma::uword j = 0; j < n; ++j) {
      if (arma::any(roots.col(j) > 1.1 * (roots.col(via) + roots(via, j)))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace gramsmith::detail

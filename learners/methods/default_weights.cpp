#include <algorithm>
#include <cmath>
#include <numeric>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/nearest.hpp>

namespace gramsmith::detail {
namespace {

double mean_square_length(const arma::mat& gram) {
  const double mean = arma::mean(gram.diag());
  return mean > 0.0 ? mean : 1.0;
}

/// Column i has the distances to the nearest points, of which the farthest gets no weight.
double gamma_of_lists(const arma::sp_mat& lists) {
  double slack = 0.0;
  double total = 0.0;
  for (arma::uword point = 0; point < lists.n_cols; ++point) {
    const double* first = lists.values + lists.col_ptrs[point];
    const double* end = lists.values + lists.col_ptrs[point + 1];
    if (first != end) {
      const double sum = std::accumulate(first, end, 0.0);
      slack += (static_cast<double>(end - first) * *std::max_element(first, end)) - sum;
      total += std::abs(sum);
    }
  }
  // If all distances tie, any weight gives the same graph.
  const double twice = slack > 1e-9 * total ? slack : total;
  return twice > 1e-150 ? twice / static_cast<double>(2 * lists.n_cols) : 1.0;
}

}  // namespace

// A point's row is zero unless 2λ times its largest inner product passes 1. The paper takes 20
// times the λ that the weakest point needs. The median is not upset by one point near zero.
double ssc_lambda(const arma::mat& gram) {
  arma::mat sizes = arma::abs(gram);
  sizes.diag().zeros();
  const arma::vec largest = arma::nonzeros(arma::max(sizes, 0));
  return largest.is_empty() ? 1.0 : 10.0 / arma::median(largest);
}

double lsr_lambda(const arma::mat& gram) { return mean_square_length(gram); }

double lrr_lambda(const arma::mat& gram) { return 0.3 / std::sqrt(mean_square_length(gram)); }

double rmsc_lambda(const Views& steps) {
  double edges = 0.0;
  for (std::size_t view = 0; view < steps.size(); ++view) {
    edges += static_cast<double>(count_nonzeros(steps[view]));
  }
  const auto views = static_cast<double>(std::max<std::size_t>(steps.size(), 1));
  const auto points = static_cast<double>(std::max<arma::uword>(steps.points(), 1));
  return 1.0 / (views * std::sqrt(std::max(edges / (views * points), 1.0)));
}

// The mean degree of A / (1 + r) is then 1, so the weights keep their proportions.
double sds_r(const arma::mat& graph) {
  const double degree =
      (arma::accu(graph) - arma::trace(graph)) / static_cast<double>(graph.n_rows);
  return std::max(degree - 1.0, 0.0);
}

double can_gamma(const arma::mat& squares, arma::uword neighbors) {
  return gamma_of_lists(Nearest::nearest_in(squares, neighbors + 1));
}

double can_gamma(const arma::sp_mat& squares, arma::uword neighbors) {
  return gamma_of_lists(Nearest::nearest_in(squares, neighbors + 1));
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>
#include <vector>

#include <boost/pending/disjoint_sets.hpp>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/nearest.hpp>

namespace gramsmith::detail {
namespace {

double mean_square_length(const arma::mat& gram) {
  const double mean = arma::mean(gram.diag());
  return mean > 0.0 ? mean : 1.0;
}

/// An edge, and twice the weight above which it is in the graph.
struct Threshold {
  double level;
  arma::uword from;
  arma::uword to;
};

/// The level at which the edges connect all that they can.
double connecting_level(std::vector<Threshold> edges, arma::uword points) {
  std::ranges::sort(edges, {}, &Threshold::level);
  boost::disjoint_sets_with_storage<> joined(points);
  double level = 0.0;
  for (const Threshold& edge : edges) {
    if (joined.find_set(edge.from) != joined.find_set(edge.to)) {
      joined.union_set(edge.from, edge.to);
      level = edge.level;
    }
  }
  return level;
}

/// Column i has the distances to the nearest points. A point links to its j-th nearest if 2γ passes
/// the sum of what that one is farther than each before it.
double gamma_of_lists(const arma::sp_mat& lists, arma::uword neighbors) {
  std::vector<Threshold> edges;
  double slack = 0.0;
  for (arma::uword point = 0; point < lists.n_cols; ++point) {
    const arma::uword first = lists.col_ptrs[point];
    const arma::vec squares(lists.values + first, lists.col_ptrs[point + 1] - first);
    const arma::uvec order = arma::stable_sort_index(squares);
    double level = 0.0;
    for (arma::uword rank = 0; rank < order.n_elem; ++rank) {
      level += rank == 0
                   ? 0.0
                   : static_cast<double>(rank) * (squares[order[rank]] - squares[order[rank - 1]]);
      if (rank < neighbors) {
        edges.push_back({level, point, lists.row_indices[first + order[rank]]});
      }
    }
    slack += level / static_cast<double>(lists.n_cols);
  }
  const double gamma = std::max(slack / 2, connecting_level(std::move(edges), lists.n_cols));
  // If all distances tie, any weight gives the same graph.
  const double typical = std::abs(arma::accu(lists)) / static_cast<double>(lists.n_cols);
  if (gamma > std::max(1e-9 * typical, 1e-150)) {
    return gamma;
  }
  return typical > 1e-150 ? typical : 1.0;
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
  return gamma_of_lists(Nearest::nearest_in(squares, neighbors + 1), neighbors);
}

double can_gamma(const arma::sp_mat& squares, arma::uword neighbors) {
  return gamma_of_lists(Nearest::nearest_in(squares, neighbors + 1), neighbors);
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <set>

#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>
#include <gramsmith/learners/methods/mvu.hpp>

namespace gramsmith {
namespace {

/// Each has its lesser point first.
using PairSet = std::set<std::pair<arma::uword, arma::uword>>;

/// By Prim's algorithm.
PairSet spanning_tree(const arma::mat& distances) {
  const arma::uword n = distances.n_rows;
  PairSet tree;
  std::vector<bool> joined(n);
  arma::vec gaps(n, arma::fill::value(arma::datum::inf));
  arma::uvec nearest(n);
  for (arma::uword last = 0; tree.size() + 1 < n;) {
    joined[last] = true;
    gaps[last] = arma::datum::inf;
    for (arma::uword point = 0; point < n; ++point) {
      if (!joined[point] && distances.at(point, last) < gaps[point]) {
        gaps[point] = distances.at(point, last);
        nearest[point] = last;
      }
    }
    last = gaps.index_min();
    tree.emplace(std::min(last, nearest[last]), std::max(last, nearest[last]));
  }
  return tree;
}

On<PairDistanceMap, Box> kept_distances(const arma::mat& given, arma::uword neighbors) {
  detail::require_neighbors(neighbors);
  const arma::mat distances = detail::checked_symmetric_part(given, "the squared distances");
  detail::require_nonnegative(distances, "the squared distances");
  PairSet kept = spanning_tree(distances);
  for (arma::uword point = 0; point < distances.n_rows; ++point) {
    arma::uvec others = arma::stable_sort_index(distances.col(point));
    others = others(arma::find(others != point)).eval();
    for (arma::uword rank = 0; rank < std::min(neighbors, others.n_elem); ++rank) {
      kept.emplace(std::min(point, others[rank]), std::max(point, others[rank]));
    }
  }
  std::vector<Pair> pairs;
  arma::vec values(kept.size());
  for (const auto& [i, j] : kept) {
    values[pairs.size()] = distances.at(i, j);
    pairs.emplace_back(i, j);
  }
  return {PairDistanceMap{std::move(pairs)}, Box{0.0, 0.0}, values};
}

}  // namespace

NeighborDistances::NeighborDistances(const arma::mat& squared_distances, arma::uword neighbors)
    : On(kept_distances(squared_distances, neighbors)) {}

}  // namespace gramsmith

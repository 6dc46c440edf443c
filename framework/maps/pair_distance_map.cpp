#include <algorithm>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/maps/pair_distance_map.hpp>

namespace gramsmith {

arma::mat PairDistanceMap::apply(const arma::mat& graph) const {
  arma::mat distances(pairs_.size(), 1);
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const auto [i, j] = pairs_[k];
    if (std::max(i, j) >= graph.n_rows) {
      detail::reject("pair-distances names the point ", std::max(i, j),
                     ", but the points are 0 to ", graph.n_rows - 1);
    }
    distances[k] = graph.at(i, i) + graph.at(j, j) - (2 * graph.at(i, j));
  }
  return distances;
}

arma::mat PairDistanceMap::adjoint(const arma::mat& image, arma::uword n) const {
  arma::mat sum(n, n);
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const auto [i, j] = pairs_[k];
    sum(i, i) += image[k];
    sum(j, j) += image[k];
    sum(i, j) -= 2 * image[k];
  }
  return sum;
}

}  // namespace gramsmith

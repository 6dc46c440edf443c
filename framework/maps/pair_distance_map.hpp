#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/pairs.hpp>

namespace gramsmith {

/// The column of G_ii + G_jj − 2G_ij for the listed pairs. If G is the Gram matrix of some points,
/// these are their squared distances.
class PairDistanceMap {
 public:
  static constexpr std::string_view name = "pair-distances";

  explicit PairDistanceMap(std::vector<Pair> pairs) : pairs_(std::move(pairs)) {}

  [[nodiscard]] arma::mat apply(const arma::mat& graph) const;
  [[nodiscard]] arma::mat adjoint(const arma::mat& image, arma::uword n) const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace gramsmith

#pragma once

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/trials/dice.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/graphs/pairs.hpp>

// With the same dice, a larger amount of each includes a smaller.
namespace gramsmith::detail {

/// Gaussian, with `amount` times each column's deviation. Sparse features keep their zeros.
void add_feature_noise(Dataset& features, double amount, Dice& dice);

struct EdgeNoise {
  /// Both are shares of the edges that the graph has.
  double added;
  double dropped;
  Dice adding;
  Dice weighing;
  Dice dropping;

  /// The graph's symmetric part, with the noise. A new edge has the weight of a random old one.
  arma::sp_mat apply(const arma::sp_mat& graph);
};

/// Distinct random pairs of points with a class, of which a share is then told wrongly.
KnownPairs draw_pairs(const Labels& truth, std::size_t count, double wrong_share,
                      std::uint32_t seed);

}  // namespace gramsmith::detail

#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/pair_distance_map.hpp>
#include <gramsmith/projections/box.hpp>
#include <gramsmith/projections/centered.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>

// Weinberger and Saul, "Unsupervised Learning of Image Manifolds by Semidefinite Programming",
// CVPR 2004.
namespace gramsmith {

/// −tr G
struct NegativeTrace {
  static constexpr std::string_view name = "negative-trace";

  static double coefficient(double /*input*/, arma::uword i, arma::uword j) {
    return i == j ? -1.0 : 0.0;
  }
};

/// G_ii + G_jj − 2G_ij = D_ij, for each point and its nearest neighbours. The edges of a minimum
/// spanning tree count too, since separate groups could move apart without end.
struct NeighborDistances : On<PairDistanceMap, Box> {
  static constexpr std::string_view name = "neighbor-distances";
  static constexpr bool input_is_graph = false;
  static constexpr arma::uword default_neighbors = 4;

  NeighborDistances(const arma::mat& squared_distances, arma::uword neighbors);
  static NeighborDistances default_for(const arma::mat& input) {
    return {input, default_neighbors};
  }
};

/// Maximum variance unfolding:  max tr G  subject to  G ⪰ 0,  Σ G_ij = 0,  and neighbours keep
/// their distances. The input D holds squared distances, and G is the Gram matrix of the unfolded
/// points.
using MVU = SplittingALM<NegativeTrace, PSD, Centered, NeighborDistances>;

}  // namespace gramsmith

#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/pairs.hpp>

// What `same` pairs tell about the metric. `points` are centred, and there is at least one pair.
namespace gramsmith::detail {

/// For each pair, from 0 to 1. It is low for a pair that lies as far apart as two random points,
/// while the other pairs lie much closer.
arma::vec trust_in_pairs(const arma::mat& points, const std::vector<Pair>& same);

/// Whitens the differences within the pairs (Bar-Hillel et al., 2005), and shrinks the directions
/// in which they are no smaller than those of any two points (Köstinger et al., 2012).
arma::mat axes_of_pairs(const arma::mat& points, const std::vector<Pair>& same,
                        const arma::vec& trust);

}  // namespace gramsmith::detail

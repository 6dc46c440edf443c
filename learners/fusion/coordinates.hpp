#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/learners/affinities/metric.hpp>

// Coordinates have a row for each point, and Euclidean distances.
namespace gramsmith::detail {

/// Centred, and scaled so that the squared distances have the same spread in any dimension.
arma::mat with_unit_spread(arma::mat points);

/// The same, after the step of `learn_metric` that evens out the lengths.
arma::mat evened(arma::mat points);

/// On at most `most` principal axes.
arma::mat narrowed(arma::mat points, arma::uword most);

/// The coordinates under all `metrics` of one view, as wide as those under the widest.
arma::mat joined_coordinates(const std::vector<MappedPoints>& metrics);

/// Diffusion coordinates of unit length. They are zero for a node that the leading eigenvectors
/// miss, as they do an isolated one.
arma::mat coordinates_of_graph(const arma::sp_mat& graph);

/// Each row becomes the weighted mean of its neighbours among the rows that `is_known` marks with
/// 1. The other rows must be zero, and a row without such a neighbour becomes so.
arma::mat mean_of_neighbors(const arma::sp_mat& graph, const arma::mat& rows,
                            const arma::vec& is_known);

}  // namespace gramsmith::detail

#pragma once

#include <vector>

#include <armadillo>

namespace gramsmith::detail {

/// A view, with a row for each of all points. Those of the points that it lacks are zero.
struct PlacedView {
  /// Its nodes have a mean degree of 1.
  arma::sp_mat graph;
  arma::mat coordinates;
  /// 1 for a point that has coordinates, and else 0.
  arma::vec is_placed;
  /// `clumping` of the view.
  double clumping = 1.0;
  bool has_features = false;
};

/// How many times nearer, in squared distance, the points' neighbours are than they would be in
/// one evenly filled box of the same covariance.
double clumping(const arma::mat& points);

/// They sum to 1. A view that no other bears out gets next to none, and repeated views share one.
arma::vec view_weights(const std::vector<PlacedView>& views);

}  // namespace gramsmith::detail

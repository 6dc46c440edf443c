#pragma once

#include <optional>
#include <string>

#include <armadillo>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/affinities/metric.hpp>
#include <gramsmith/learners/neighbors/candidates.hpp>

// Which old points vote on a new one. The arguments have a row for each new point, and the results
// a column, whose weights sum to 1.
namespace gramsmith::detail {

/// A copy of an old point hears only that point.
arma::sp_mat nearest_voters(const arma::mat& old_points, const arma::mat& new_points,
                            SearchEffort effort = {});

/// The same, from the distances to each old point.
arma::sp_mat voters_by_distances(const arma::mat& distances);

/// The same, among the neighbours that each new point lists. It may have none.
arma::sp_mat voters_by_distances(const arma::sp_mat& distances);

/// As many of the most similar, in proportion. A point with no positive similarity has none.
arma::sp_mat voters_by_similarities(const arma::mat& similarities);
arma::sp_mat voters_by_similarities(const arma::sp_mat& similarities);

/// The new points that are empty, or were probably measured in other units.
arma::uword count_outliers(const Metric& metric, const arma::mat& features);
arma::uword count_outliers(const Metric& metric, const arma::sp_mat& features);

template <class Matrix>
std::optional<std::string> outlier_warning(const Metric& metric, const Matrix& features) {
  const arma::uword count = count_outliers(metric, features);
  if (count == 0) {
    return std::nullopt;
  }
  return concat(
      count, " of the ", features.n_rows,
      " points are empty or far outside the old points' ranges, so their labels are guesses");
}

}  // namespace gramsmith::detail

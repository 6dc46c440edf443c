#pragma once

#include <optional>
#include <string>
#include <vector>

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

/// The mean of the voters under each of the `metrics`. Adds any `outlier_warning` to `warnings`.
template <class Matrix>
arma::sp_mat voters_under(const std::vector<MappedPoints>& metrics, const Matrix& features,
                          std::vector<std::string>& warnings) {
  arma::sp_mat sum(metrics.front().coordinates.n_rows, features.n_rows);
  for (const auto& [metric, coordinates] : metrics) {
    sum += nearest_voters(coordinates, metric.map(features));
  }
  if (const auto warning = outlier_warning(metrics.front().metric, features)) {
    warnings.push_back(*warning);
  }
  return sum / static_cast<double>(metrics.size());
}

}  // namespace gramsmith::detail

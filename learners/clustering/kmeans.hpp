#pragma once

#include <cstdint>

#include <armadillo>

namespace gramsmith {

struct KMeansOptions {
  arma::uword restarts = 10;
  std::uint64_t seed = 0;
};

struct Partition {
  /// Each point's cluster, numbered from 0 in order of first appearance.
  arma::uvec clusters;
  /// The sum of squared distances to the clusters' means.
  double inertia = 0.0;
};

/// The best of several runs of Lloyd's method from k-means++ starts. `points` has a row for each.
/// No cluster is left empty.
Partition kmeans(const arma::mat& points, arma::uword k, const KMeansOptions& options = {});

namespace detail {
void require_cluster_count(arma::uword k, arma::uword points);
void require_distinct_points(arma::uword k, arma::uword distinct);
arma::uvec number_by_first_appearance(const arma::uvec& clusters);
}  // namespace detail

}  // namespace gramsmith

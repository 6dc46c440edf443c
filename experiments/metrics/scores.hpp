#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/learners/clustering/ncut.hpp>

namespace gramsmith {

/// How well clusters agree with true classes. Each score is 1 for full agreement.
struct ClusteringScores {
  /// The share of points that are right under the best one-to-one matching of clusters to classes.
  double accuracy = 0.0;
  /// Mutual information over the arithmetic mean of the two entropies.
  double nmi = 0.0;
  /// The share of points in their cluster's most frequent class.
  double purity = 0.0;
  /// The adjusted Rand index.
  double ari = 0.0;
};

/// Points whose class is unknown are left out.
ClusteringScores score_clustering(const Labels& truth, const arma::uvec& clusters);

/// The unassigned points count as one more cluster.
ClusteringScores score_clustering(const Labels& truth, const Clustering& found);

struct ClassificationScore {
  /// The share of the scored points that are right. An unreached point is wrong.
  double accuracy = 0.0;
  /// How many points have a true class and no given label. With none, the accuracy is 0.
  std::size_t scored = 0;
};

/// Classes are matched by name.
ClassificationScore score_classification(const Labels& truth, const Labels& given,
                                         const Labels& predicted);

}  // namespace gramsmith

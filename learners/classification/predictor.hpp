#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/learners/affinities/metric.hpp>
#include <gramsmith/learners/classification/classifier.hpp>

namespace gramsmith {

/// Labels for new points, from those that were found for the old ones. In each view a new point
/// weighs its nearest old points as `EntropicAffinity` would, and they vote. A copy of an old point
/// takes its label. New points do not affect each other.
class Predictor {
 public:
  Predictor(std::vector<MappedPoints> views, Labels labels);

  /// The scores are shares of the votes. A point is unreached if the old points without a label
  /// win its vote.
  [[nodiscard]] Classification predict(const arma::mat& features) const;
  [[nodiscard]] Classification predict(const arma::sp_mat& features) const;

  [[nodiscard]] const std::vector<MappedPoints>& views() const { return views_; }
  [[nodiscard]] const Labels& labels() const { return labels_; }

 private:
  std::vector<MappedPoints> views_;
  Labels labels_;
};

namespace detail {

/// Refuses metrics that do not fit their coordinates, or that many labels.
void check_old_points(const std::vector<MappedPoints>& metrics, arma::uword labels);

/// Each of the ballots, of which there is one at least, has a column of voters for each new point.
/// With a weight for each ballot, their shares are multiplied in place of averaged.
Classification count_votes(const std::vector<arma::sp_mat>& ballots, const Labels& labels,
                           const arma::vec& weights = {});

}  // namespace detail
}  // namespace gramsmith

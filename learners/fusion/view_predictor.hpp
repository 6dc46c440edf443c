#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/learners/classification/predictor.hpp>

namespace gramsmith {

/// The old points of one view, and how much its vote counts.
struct VotingView {
  /// Under each of the view's metrics, as in `AdaptiveGraph::views`.
  std::vector<MappedPoints> metrics;
  /// Which of all old points each row is. If this is empty, row i is point i.
  arma::uvec points{};
  double weight = 1.0;
};

/// One view's features of some new points. One of the two matrices is empty.
struct NewRows {
  arma::mat dense{};
  arma::sp_mat sparse{};
  /// Which of all new points each row is. If this is empty, row i is point i.
  arma::uvec points{};
};

/// A `Predictor` for several views. Those that hold a new point vote on it, by their weights.
class ViewPredictor {
 public:
  ViewPredictor(std::vector<VotingView> views, Labels labels);

  /// `rows` has an entry for each view, in their order.
  [[nodiscard]] Classification predict(const std::vector<NewRows>& rows) const;

  [[nodiscard]] const std::vector<VotingView>& views() const { return views_; }
  [[nodiscard]] const Labels& labels() const { return labels_; }

 private:
  std::vector<VotingView> views_;
  Labels labels_;
};

}  // namespace gramsmith

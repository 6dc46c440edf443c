#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {

struct GapScores {
  /// Entry k is for k clusters, and is 0 where k was not tried. Entry 1 is what a graph without
  /// groups can reach by chance.
  arma::vec scores;
  /// The spectrum and the groups behind the best score.
  arma::vec eigenvalues{};
  Groups groups{};
  /// Of its leading eigenvectors. It is high if they lie on small parts of the graph.
  double kurtosis = 0.0;
  bool converged = true;
};

/// How clearly the trimmed graph falls into k clusters, for k from `least` to `most`: see
/// docs/defaults.md. It must have more distinct points than `most`.
GapScores gap_scores(const TrimmedGraph& trimmed, arma::uword least, arma::uword most);

}  // namespace gramsmith::detail

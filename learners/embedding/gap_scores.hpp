#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/learners/embedding/modularity.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {

struct GapScores {
  /// Entry k is for k clusters, and is 0 where k was not tried. Entry 1 is what a graph without
  /// groups can reach by chance.
  arma::vec scores;
  /// Of the cut into each number of clusters.
  std::vector<Modularity> modularities{};
  /// The eigenpairs behind the best score.
  arma::vec eigenvalues{};
  arma::mat vectors{};
  /// Of its leading eigenvectors. It is high if they lie on small parts of the graph.
  double kurtosis = 0.0;
  bool converged = true;

  /// The number above 1 that scores best.
  [[nodiscard]] arma::uword clearest() const {
    return 2 + scores.tail(scores.n_elem - 2).index_max();
  }
  [[nodiscard]] Groups groups(arma::uword k) const;
};

/// How clearly the trimmed graph falls into k clusters, for k from `least` to `most`: see
/// docs/defaults.md. It must have more distinct points than `most`.
GapScores gap_scores(const TrimmedGraph& trimmed, arma::uword least, arma::uword most);

}  // namespace gramsmith::detail

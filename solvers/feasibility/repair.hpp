#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/factored_graph.hpp>

namespace gramsmith::detail {

/// A change that puts a graph above its eigenvalue floor: the entries off the diagonal go a `share`
/// of the way to an anchor's, and the diagonal is replaced. By default it changes nothing.
struct Repair {
  double share = 0.0;
  /// The anchor's entries below the diagonal, if there is a share.
  arma::sp_mat anchor{};
  arma::vec diagonal{};
  /// About how far it moves the graph, in the Frobenius norm.
  double move = 0.0;
  /// The trace's relative distance from those that the sets allow, if the repair adds to it.
  double trace_error = 0.0;

  void apply(arma::mat& graph) const;

  /// BBᵀ shrinks by the share, and the rest goes to the listed entries.
  void apply(GraphFactors& factors) const;
};

/// The graph G that an algorithm would return now, and its spectral iterate X. It has either the
/// two matrices or the factors, which are valid until the next step.
struct Draft {
  const arma::mat* graph = nullptr;
  /// Its lower triangle.
  const arma::mat* projection = nullptr;
  const GraphFactors* factors = nullptr;

  [[nodiscard]] arma::vec diagonal() const;
  [[nodiscard]] arma::vec row_sums() const;

  /// Some d ≥ 0 with G + diag(d) ⪰ X. With `even` it is constant; otherwise it is large only in the
  /// rows where G − X is, which takes less in all.
  [[nodiscard]] arma::vec lift(bool even) const;
};

}  // namespace gramsmith::detail

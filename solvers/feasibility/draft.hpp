#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/factored_graph.hpp>

namespace gramsmith::detail {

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

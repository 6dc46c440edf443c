#pragma once

#include <span>

#include <armadillo>

#include <gramsmith/framework/model/problem.hpp>

namespace gramsmith::detail {

/// The prox of f + g, for convex functions of one number, from their own. `first` may be empty.
EntryProx prox_of_sum(EntryProx first, EntryProx second);

/// Terms on the entries as one function, (q/2)‖G‖² + ⟨C, G⟩ + the curved terms.
class EntryTerms {
 public:
  /// Takes those of `members` that are on the entries.
  EntryTerms(const Problem& problem, const Members& members, const arma::mat& input);

  /// Whether there is no curved term.
  [[nodiscard]] bool affine() const { return !curved_; }
  /// q
  [[nodiscard]] double curvature() const { return curvature_; }
  /// C, or nothing if no term folds.
  [[nodiscard]] const arma::mat& slopes() const { return slopes_; }

  /// On a column's entries from the diagonal down.
  void prox(arma::uword column, double step, std::span<double> entries) const;
  /// On a whole symmetric matrix.
  void prox(arma::mat& point, double step) const;
  [[nodiscard]] double value(const arma::mat& graph) const;

 private:
  const arma::mat& input_;
  std::vector<const AnyTerm*> terms_;
  double curvature_ = 0.0;
  arma::mat slopes_;
  EntryProx curved_;
};

/// The gradient at zero of the terms that fold or, from the side of the nonnegative graphs, are
/// linear there. It is `scale` times that.
arma::mat slopes_at_zero(const AnyObjective& objective, const arma::mat& input, double scale);

/// The gradient at zero of a term that folds.
arma::mat slopes_of(const AnyTerm& term, const arma::mat& input);

}  // namespace gramsmith::detail

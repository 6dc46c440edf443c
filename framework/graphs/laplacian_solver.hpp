#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <armadillo>

// Solvers for (L + diag(excess)) X = B, where L is the Laplacian of nonnegative weights with a zero
// diagonal. Where that is singular and B's columns sum to zero, they give one of the solutions.
namespace gramsmith::detail {

using LinearSolver = std::function<arma::mat(const arma::mat& right)>;

LinearSolver laplacian_solver(arma::mat weights, const arma::vec& excess);

inline constexpr arma::uword most_core_nodes = 8'000;

/// A factorisation. It is empty if its dense core would have more than `max_core` nodes.
LinearSolver factorized_laplacian(const arma::sp_mat& weights, const arma::vec& excess,
                                  arma::uword max_core);

/// That factorisation, or else conjugate gradients.
LinearSolver laplacian_solver(const arma::sp_mat& weights, const arma::vec& excess,
                              arma::uword max_core = most_core_nodes);

// Factorisations of L + diag(excess), where L is the Laplacian of nonnegative weights and the
// excess is nonnegative. As in the method of Grassmann, Taksar and Heyman, a pivot is the sum of
// its node's remaining weights and excess. Nothing is subtracted, so a link 1e-200 times weaker
// than the others keeps its digits where Cholesky's method would break down. A component without
// excess is singular, and its last node is held at zero.

class DenseElimination {
 public:
  /// Ignores the diagonal of `weights`.
  DenseElimination(arma::mat weights, arma::vec excess);

  /// `sizes` bounds the terms that each entry of `right` is a sum of.
  [[nodiscard]] arma::mat solve(const arma::mat& right, const arma::mat& sizes) const;

 private:
  /// The Cholesky factor and its transpose, in the two triangles.
  arma::mat factor_;
  arma::uvec grounded_;
};

/// Eliminates the nodes of least degree while that is cheap, and leaves a core.
class SparseElimination {
 public:
  /// `weights` has a zero diagonal.
  SparseElimination(const arma::sp_mat& weights, arma::vec excess);

  [[nodiscard]] const arma::uvec& core() const { return core_; }

  /// Can be called once.
  DenseElimination factor_core();

  [[nodiscard]] arma::mat solve(const arma::mat& right, const DenseElimination& core) const;

 private:
  /// Neighbours in ascending order, and weights.
  using Links = std::vector<std::pair<arma::uword, double>>;

  void eliminate(arma::uword node);

  std::vector<Links> links_;
  arma::vec excess_;
  arma::vec pivots_;
  std::vector<arma::uword> order_;
  arma::uvec core_;
};

}  // namespace gramsmith::detail

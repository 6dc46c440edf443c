#pragma once

#include <utility>
#include <vector>

#include <armadillo>

// Factorisations of L + diag(excess), where L is the Laplacian of nonnegative weights and the
// excess is nonnegative. As in the method of Grassmann, Taksar and Heyman, a pivot is the sum of
// its node's remaining weights and excess. Nothing is subtracted, so a link 1e-200 times weaker
// than the others keeps its digits where Cholesky's method would break down. A component without
// excess is singular, and its last node is held at zero.
namespace gramsmith::detail {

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

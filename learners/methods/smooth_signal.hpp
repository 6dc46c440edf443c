#pragma once

#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/total_weight.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/squared_degrees.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

// Dong, Thanou, Frossard and Vandergheynst, "Learning Laplacian Matrix in Smooth Graph Signal
// Representations", IEEE Transactions on Signal Processing, 2016. This is their step for the graph.
namespace gramsmith {

/// Σ G_ij = n
struct UnitMeanDegree : TotalWeight {
  explicit UnitMeanDegree(arma::uword points)
      : TotalWeight(static_cast<double>(points), static_cast<double>(points)) {}
  static UnitMeanDegree default_for(const arma::mat& input) { return UnitMeanDegree{input.n_rows}; }
};

/// min ⟨D, G⟩ + β‖Diag(G1) − G‖²  subject to  G ≥ 0,  G_ii = 0,  Σ G_ij = n.  The input D holds
/// squared distances. The Laplacian's norm is ‖G1‖² + ‖G‖², so both of those terms take β.
using SmoothSignal =
    SplittingALM<Sum<Cost, SquaredDegrees, SquaredNorm>, Nonnegative, ZeroDiagonal, UnitMeanDegree>;

}  // namespace gramsmith

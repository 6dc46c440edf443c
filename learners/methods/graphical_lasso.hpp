#pragma once

#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/cost.hpp>
#include <gramsmith/solvers/terms/neg_log_det.hpp>
#include <gramsmith/solvers/terms/off_diagonal_norm1.hpp>

// Friedman, Hastie and Tibshirani, "Sparse Inverse Covariance Estimation with the Graphical Lasso",
// Biostatistics, 2008. The diagonal goes free, as in Yuan and Lin, Biometrika, 2007.
namespace gramsmith {

/// min −log det G + ⟨S, G⟩ + λ Σ_{i≠j} |G_ij|.  The input S is a covariance, and G its sparse
/// inverse.
using GraphicalLasso = SplittingALM<Sum<NegLogDet, Cost, OffDiagonalNorm1>>;

}  // namespace gramsmith

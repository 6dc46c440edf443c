#pragma once

#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/terms/expression_error.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Lu, Feng, Lin, Mei and Yan, "Subspace Clustering by Block Diagonal Representation", IEEE
// Transactions on Pattern Analysis and Machine Intelligence, 2019.
namespace gramsmith {

/// min ‖X − ZX‖² + λ‖Z − G‖² + γ (the sum of the k least eigenvalues of G's Laplacian)  subject to
/// G ≥ 0,  G_ii = 0.  The input is XXᵀ, and Z is the result's one view.
using BDR = Alternating<SplittingALM<Frobenius, Nonnegative, ZeroDiagonal>, Coupling,
                        EachView<SplittingALM<ExpressionError, Directed>>, BlockDiagonal>;

}  // namespace gramsmith

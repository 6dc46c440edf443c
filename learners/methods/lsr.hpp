#pragma once

#include <tuple>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/expression_error.hpp>

// Lu, Min, Zhao, Zhu, Huang and Yan, "Robust and Efficient Subspace Segmentation via Least Squares
// Regression", ECCV 2012.
namespace gramsmith {

struct LSRDefaults {
  static auto defaults_for(const arma::mat& gram) {
    return std::tuple(SquaredNorm{detail::lsr_lambda(gram)});
  }
};

/// min ‖X − ZX‖² + λ‖Z‖²  subject to  Z_ii = 0.  The input is XXᵀ.
using LSR = SplittingALM<Sum<ExpressionError, SquaredNorm>, Directed, ZeroDiagonal, LSRDefaults>;

}  // namespace gramsmith

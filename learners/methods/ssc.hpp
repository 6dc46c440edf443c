#pragma once

#include <tuple>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/expression_error.hpp>
#include <gramsmith/solvers/terms/norm1.hpp>

// Elhamifar and Vidal, "Sparse Subspace Clustering: Algorithm, Theory, and Applications", IEEE
// Transactions on Pattern Analysis and Machine Intelligence, 2013.
namespace gramsmith {

struct SSCDefaults {
  static auto defaults_for(const arma::mat& gram) {
    return std::tuple(Norm1{}, ExpressionError{detail::ssc_lambda(gram)});
  }
};

/// min ‖Z‖₁ + λ‖X − ZX‖²  subject to  Z_ii = 0.  The input is XXᵀ.
using SSC = SplittingALM<Sum<Norm1, ExpressionError>, Directed, ZeroDiagonal, SSCDefaults>;

}  // namespace gramsmith

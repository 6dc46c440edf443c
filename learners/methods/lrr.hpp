#pragma once

#include <tuple>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/expression_error.hpp>
#include <gramsmith/solvers/terms/trace_norm.hpp>

// Liu, Lin and Yu, "Robust Subspace Segmentation by Low-Rank Representation", ICML 2010.
namespace gramsmith {

struct LRRDefaults {
  static auto defaults_for(const arma::mat& gram) {
    return std::tuple(TraceNorm{}, OutlierError{detail::lrr_lambda(gram)});
  }
};

/// min ‖Z‖_* + λ‖X − ZX‖₂,₁.  The input is XXᵀ.
using LRR = SplittingALM<Sum<TraceNorm, OutlierError>, Directed, LRRDefaults>;

}  // namespace gramsmith

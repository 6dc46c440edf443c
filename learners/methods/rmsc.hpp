#pragma once

#include <tuple>
#include <vector>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/row_stochastic.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/trace_norm.hpp>
#include <gramsmith/solvers/terms/view_deviation.hpp>

// Xia, Pan, Du and Yin, "Robust Multi-View Spectral Clustering via Low-Rank and Sparse
// Decomposition", AAAI 2014.
namespace gramsmith {

struct RMSCDefaults {
  static auto defaults_for(const arma::mat& steps) {
    const Views alone(std::vector{steps});
    return std::tuple(TraceNorm{}, ViewDeviation{alone, detail::rmsc_lambda(alone)});
  }
};

/// The data term for several transition matrices, with the default λ.
inline ViewDeviation rmsc_deviation(const Views& steps) {
  return {steps, detail::rmsc_lambda(steps)};
}

/// min ‖Z‖_* + λ Σ_v ‖Z − P_v‖₁  subject to  Z ≥ 0,  Z1 = 1.  The P_v are transition matrices:
/// those of the `ViewDeviation`, or else the input alone.
using RMSC =
    SplittingALM<Sum<TraceNorm, ViewDeviation>, Directed, Nonnegative, RowStochastic, RMSCDefaults>;

}  // namespace gramsmith

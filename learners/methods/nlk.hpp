#pragma once

#include <gramsmith/projections/label_zero.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/nonnegative_factor.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Luo, Ding, Huang and Nie, "Forging the Graphs: A Low Rank and Positive Semidefinite Graph
// Learning Approach".
namespace gramsmith {

/// min ‖G − W‖²  subject to  G ⪰ 0,  ‖G‖_* ≤ c,  G ≥ 0.  W is meant to be `normalize_symmetric`'s.
using NLK = SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative>;

/// NLK with G_ij = 0 between points whose known labels differ.
using NLKSemi = NLK::With<LabelZero>;

/// NLK among the graphs BBᵀ with B ≥ 0, in time proportional to the input's edges.
using NLKFactor = NLK::With<NonnegativeFactor>;

/// A method solved by the paper's Algorithm 1, with its signs corrected: see docs/paper.md.
template <class Method>
using PaperAlgorithm = typename Method::template Using<Unfused, GeometricPenalty, SmallStepStop>;

extern template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative>;
extern template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative, LabelZero>;
extern template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative, NonnegativeFactor>;

}  // namespace gramsmith

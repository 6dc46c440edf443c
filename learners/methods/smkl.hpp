#pragma once

#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/alternation/consensus_kernel.hpp>

// Kang, Lu, Yi and Xu, "Self-weighted Multiple Kernel Learning for Graph-based Clustering and
// Semi-supervised Classification", 2018.
namespace gramsmith {

/// min tr(K − 2KS + SKS) + γ‖S‖² + α tr(PᵀLP) + β Σ‖H_i − K‖  subject to  S ≥ 0,  K ⪰ 0,  PᵀP = I.
using SMKL =
    Alternating<SplittingALM<SelfExpression, Nonnegative>, ConsensusKernel<PSD>, SpectralIndicator>;

/// SMKL with P fixed at the known labels, in place of PᵀP = I.
using SMKLSemi = SMKL::WithIndicator<LabelIndicator>;

/// The published step for K: clipped at zero, with the last round's weights as they are.
struct ClippedKernel : ConsensusKernel<Nonnegative> {
  explicit ClippedKernel(Consensus consensus = {}) : ConsensusKernel(consensus) { never_leap(); }
};

/// The published steps, which clip closed forms at zero: see docs/smkl.md.
using SMKLClipped = Alternating<ClippedGraph, ClippedKernel, SpectralIndicator>;

/// The step for K with every weight fixed at 1 / (2d), where d is the kernels' mean distance from
/// their mean. The last term of J is then β Σ w‖H_i − K‖².
struct EqualWeightKernel : ConsensusKernel<PSD> {
  explicit EqualWeightKernel(Consensus consensus = {}) : ConsensusKernel(consensus) {
    fix_weights();
  }
};

/// SMKL without its self-weighting.
using SMKLEqualWeights =
    Alternating<SplittingALM<SelfExpression, Nonnegative>, EqualWeightKernel, SpectralIndicator>;

extern template class SplittingALM<SelfExpression, Nonnegative>;

}  // namespace gramsmith

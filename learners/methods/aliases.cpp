// The published methods, compiled once so that programs which use them compile quickly.
#include <gramsmith/learners/methods/bbs.hpp>
#include <gramsmith/learners/methods/kl_bistochastic.hpp>
#include <gramsmith/learners/methods/nearest_correlation.hpp>
#include <gramsmith/learners/methods/nlk.hpp>
#include <gramsmith/learners/methods/peng_wei.hpp>
#include <gramsmith/learners/methods/semidefinite_spectral.hpp>
#include <gramsmith/learners/methods/smkl.hpp>

namespace gramsmith {

template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative>;
template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative, LabelZero>;
template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative, NonnegativeFactor>;
template class SplittingALM<Frobenius, Nonnegative, Bistochastic>;
template class SplittingALM<Frobenius, PSD, UnitDiagonal>;
template class SplittingALM<KLDivergence, Nonnegative, Bistochastic>;
template class SplittingALM<Frobenius, PSD, Nonnegative, Bistochastic>;
template class SplittingALM<Linear, PSD, Nonnegative, Bistochastic, Trace>;
template class SplittingALM<SelfExpression, Nonnegative>;

}  // namespace gramsmith

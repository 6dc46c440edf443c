// The published methods, compiled once so that programs which use them compile quickly.
#include <gramsmith/learners/bbs.hpp>
#include <gramsmith/learners/nlk.hpp>
#include <gramsmith/learners/smkl.hpp>

namespace gramsmith {

template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative>;
template class SplittingALM<Frobenius, PSD, TraceNormBall, Nonnegative, LabelZero>;
template class SplittingALM<Frobenius, Nonnegative, Bistochastic>;
template class SplittingALM<SelfExpression, Nonnegative>;

}  // namespace gramsmith

#pragma once

#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/projections/trace.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/linear.hpp>

// Peng and Wei, "Approximating K-means-type Clustering via Semidefinite Programming", SIAM Journal
// on Optimization, 2007.
namespace gramsmith {

/// max ⟨W, G⟩  subject to  G ⪰ 0,  G ≥ 0,  G1 = 1,  tr G = k.  It relaxes k-means where W is the
/// points' Gram matrix, and kernel k-means where W is a kernel.
using PengWei = SplittingALM<Linear, PSD, Nonnegative, Bistochastic, Trace>;

extern template class SplittingALM<Linear, PSD, Nonnegative, Bistochastic, Trace>;

}  // namespace gramsmith

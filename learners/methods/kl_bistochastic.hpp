#pragma once

#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/kl_divergence.hpp>

// Wang, Li and König, "Learning a Bi-Stochastic Data Similarity Matrix", ICDM 2010.
namespace gramsmith {

/// min KL(G, W)  subject to  G ≥ 0,  G1 = 1.  Its answer is the symmetric Sinkhorn scaling of W.
using KLBistochastic = SplittingALM<KLDivergence, Nonnegative, Bistochastic>;

extern template class SplittingALM<KLDivergence, Nonnegative, Bistochastic>;

}  // namespace gramsmith

#pragma once

#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Wang, Li and König, "Learning a Bi-Stochastic Data Similarity Matrix", ICDM 2010.
namespace gramsmith {

/// min ‖G − W‖²  subject to  G ≥ 0,  G1 = 1.
using BBS = SplittingALM<Frobenius, Nonnegative, Bistochastic>;

extern template class SplittingALM<Frobenius, Nonnegative, Bistochastic>;

}  // namespace gramsmith

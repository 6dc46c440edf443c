#pragma once

#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Yan, Shen and Wang, "Efficient Semidefinite Spectral Clustering via Lagrange Duality", IEEE
// Transactions on Image Processing, 2014.
namespace gramsmith {

/// min ‖G − W‖²  subject to  G ⪰ 0,  G ≥ 0,  G1 = 1.
using SemidefiniteSpectral = SplittingALM<Frobenius, PSD, Nonnegative, Bistochastic>;

extern template class SplittingALM<Frobenius, PSD, Nonnegative, Bistochastic>;

}  // namespace gramsmith

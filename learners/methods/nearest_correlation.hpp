#pragma once

#include <gramsmith/projections/psd.hpp>
#include <gramsmith/projections/unit_diagonal.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

// Higham, "Computing the Nearest Correlation Matrix", IMA Journal of Numerical Analysis, 2002.
namespace gramsmith {

/// min ‖G − W‖²  subject to  G ⪰ 0,  G_ii = 1.
using NearestCorrelation = SplittingALM<Frobenius, PSD, UnitDiagonal>;

extern template class SplittingALM<Frobenius, PSD, UnitDiagonal>;

}  // namespace gramsmith

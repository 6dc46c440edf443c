#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/projections/fantope.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/norm1.hpp>

// Lu, Yan and Lin, "Convex Sparse Spectral Clustering: Single-View to Multi-View", IEEE
// Transactions on Image Processing, 2016.
namespace gramsmith {

/// ⟨I − W, G⟩. For a normalised graph W, I − W is the normalised Laplacian.
struct CutCost {
  static constexpr std::string_view name = "cut-cost";

  static double coefficient(double input, arma::uword i, arma::uword j) {
    return i == j ? 1.0 - input : -input;
  }
};

/// min ⟨I − W, G⟩ + β‖G‖₁  subject to  0 ⪯ G ⪯ I,  tr G = k.  W is `normalize_symmetric`'s.
using SparseSpectral = SplittingALM<Sum<CutCost, Norm1>, Fantope>;

}  // namespace gramsmith

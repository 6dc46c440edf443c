#pragma once

#include <string_view>

#include <armadillo>

#include <gramsmith/framework/maps/identity_map.hpp>
#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/support.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/spectral_norm.hpp>

// Boyd, Diaconis and Xiao, "Fastest Mixing Markov Chain on a Graph", SIAM Review, 2004.
namespace gramsmith {

/// ‖G − 11ᵀ/n‖₂. For a Markov chain G, this is the second largest absolute eigenvalue.
struct MixingRate : On<IdentityMap, SpectralNorm> {
  static constexpr std::string_view name = "mixing-rate";

  explicit MixingRate(arma::uword points)
      : On{{}, SpectralNorm{}, arma::vec{1.0 / static_cast<double>(points)}} {}
  static MixingRate default_for(const arma::mat& input) { return MixingRate{input.n_rows}; }
};

/// No new edges, but the chain may stay where it is.
struct SupportWithLoops : Support {
  explicit SupportWithLoops(const arma::mat& pattern)
      : Support(arma::abs(pattern) + arma::eye(arma::size(pattern))) {}
  static SupportWithLoops default_for(const arma::mat& input) { return SupportWithLoops{input}; }
};

/// min ‖G − 11ᵀ/n‖₂  subject to  G ≥ 0,  G1 = 1,  G_ij = 0 where i ≠ j and the input has no edge.
using FastestMixing = SplittingALM<MixingRate, Nonnegative, Bistochastic, SupportWithLoops>;

}  // namespace gramsmith

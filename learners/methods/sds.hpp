#pragma once

#include <tuple>

#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>

// Wang, Nie and Huang, "Structured Doubly Stochastic Matrix for Graph Based Clustering", KDD 2016.
namespace gramsmith {

struct SDSDefaults {
  static auto defaults_for(const arma::mat& graph) {
    return std::tuple(SquaredNorm{detail::sds_r(graph)});
  }
};

/// min ‖G − A‖² + r‖G‖²  subject to  G ≥ 0,  G1 = 1,  G_ii = 0,  exactly k components.
using SDS = Alternating<
    SplittingALM<Sum<Frobenius, SquaredNorm>, Nonnegative, Bistochastic, ZeroDiagonal, SDSDefaults>,
    Components>;

}  // namespace gramsmith

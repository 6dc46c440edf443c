#pragma once

#include <tuple>

#include <gramsmith/framework/expressions/composition.hpp>
#include <gramsmith/solvers/splitting_alm.hpp>
#include <gramsmith/solvers/terms/frobenius.hpp>

namespace gramsmith {

/// The best graph for `objective` in a set or an intersection of sets.
template <class F, class Constraints>
  requires(!std::same_as<Constraints, Options>)
[[nodiscard]] Result forge(const arma::mat& input, const F& objective,
                           const Constraints& constraints, const Options& options = {}) {
  return std::apply(
      [&]<class... Sets>(const Sets&... sets) {
        return SplittingALM<F, Sets...>{objective, sets...}.solve(input, options);
      },
      gramsmith::all_of(constraints).sets);
}

/// The nearest graph to `input` in a set or an intersection of sets.
template <class Constraints>
  requires(!Objective<Constraints>)
[[nodiscard]] Result forge(const arma::mat& input, const Constraints& constraints,
                           const Options& options = {}) {
  return gramsmith::forge(input, Frobenius{}, constraints, options);
}

/// The best graph for `objective`, with no constraint.
template <Objective F>
[[nodiscard]] Result forge(const arma::mat& input, const F& objective,
                           const Options& options = {}) {
  return SplittingALM<F>{objective}.solve(input, options);
}

// The first two for a sparse matrix.

template <std::same_as<arma::sp_mat> Sparse, Objective F, class Constraints>
  requires(!std::same_as<Constraints, Options>)
[[nodiscard]] Result forge(const Sparse& input, const F& objective, const Constraints& constraints,
                           const Options& options = {}) {
  return std::apply(
      [&]<class... Sets>(const Sets&... sets) {
        return SplittingALM<F, Sets...>{objective, sets...}.solve(input, options);
      },
      gramsmith::all_of(constraints).sets);
}

template <std::same_as<arma::sp_mat> Sparse, class Constraints>
  requires(!Objective<Constraints>)
[[nodiscard]] Result forge(const Sparse& input, const Constraints& constraints,
                           const Options& options = {}) {
  return gramsmith::forge(input, Frobenius{}, constraints, options);
}

}  // namespace gramsmith

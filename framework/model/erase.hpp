#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include <boost/hana/unpack.hpp>

#include <gramsmith/framework/model/concepts.hpp>
#include <gramsmith/framework/model/problem.hpp>

// From typed sets to a Problem, which refers to them and must not
// outlive them. A type of no kind passes through, so that its one error is the assertion about it.
namespace gramsmith::detail {

/// A NaN bound becomes an empty interval, which is reported, where std::max would drop it.
inline void narrow_entry(double& lower, double& upper, const Interval& bounds) {
  lower = std::isunordered(bounds.lower, bounds.upper) ? NAN : std::max(lower, bounds.lower);
  upper = std::min(upper, bounds.upper);
}

template <class S>
constexpr SetTraits set_traits() {
  SetTraits traits{SetKind::general, !Nonconvex<S>, ImpliesPsd<S>, ConstantRowSums<S>};
  if constexpr (EntrywiseSet<S>) {
    traits.kind = SetKind::entrywise;
  } else if constexpr (SpectralSet<S>) {
    traits.kind = SetKind::spectral;
  } else if constexpr (RowSumSet<S>) {
    traits.kind = SetKind::row_sums;
  }
  return traits;
}

template <class F>
constexpr ObjectiveTraits objective_traits() {
  return {!Nonconvex<F>, SquaredDistance<F>, EntrywiseObjective<F>};
}

/// What a plan's description needs: everything but the set's parameters.
template <class S>
AnySet outline_set() {
  return {set_traits<S>(), std::string(std::string_view(S::name))};
}

template <class F>
AnyObjective outline_objective() {
  return {objective_traits<F>(), std::string(std::string_view(F::name))};
}

template <class S>
void bind_set(AnySet& erased, const S& set) {
  if constexpr (EntrywiseSet<S>) {
    erased.narrow = [&set](arma::uword column, std::span<double> lower, std::span<double> upper) {
      for (arma::uword k = 0; k < lower.size(); ++k) {
        narrow_entry(lower[k], upper[k], set.bounds(column + k, column));
        narrow_entry(lower[k], upper[k], set.bounds(column, column + k));
      }
    };
    erased.bounds = [&set](arma::uword i, arma::uword j) {
      Interval both = set.bounds(i, j);
      narrow_entry(both.lower, both.upper, set.bounds(j, i));
      return both;
    };
  } else if constexpr (SpectralSet<S>) {
    erased.project_spectrum = [&set](arma::vec& values) { set.project_spectrum(values); };
  } else if constexpr (RowSumSet<S>) {
    erased.row_sum = [&set](arma::uword row) -> double { return set.row_sum(row); };
  } else if constexpr (GeneralSet<S>) {
    erased.project = [&set](arma::mat& matrix) { set.project(matrix); };
  }
}

template <class F>
void bind_objective(AnyObjective& erased, const F& objective, const InputMatrix& input) {
  if constexpr (Objective<F>) {
    erased.value = [&objective](const arma::mat& graph, const arma::mat& given) -> double {
      return objective.value(graph, given);
    };
  }
  if constexpr (HasCurvature<F>) {
    erased.curvature = objective.curvature(input.dense());
  }
  if constexpr (EntrywiseObjective<F>) {
    erased.column_prox = [&objective](arma::uword column, double step, const double* given,
                                      std::span<double> entries) {
      for (arma::uword k = 0; k < entries.size(); ++k) {
        entries[k] = objective.prox(entries[k], step, given[k], column + k, column);
      }
    };
  } else if constexpr (MatrixObjective<F>) {
    erased.matrix_prox = [&objective](arma::mat& point, double step, const arma::mat& given) {
      objective.prox(point, step, given);
    };
  }
}

/// Adds an objective's domain after the other sets, so that certificates and conflicts count it.
template <class F>
void add_domain(Problem& problem, const F& objective, const InputMatrix& input) {
  if constexpr (HasDomain<F>) {
    AnySet domain{{SetKind::entrywise}, "the domain of " + problem.objective.name, true};
    domain.narrow = [&objective, &given = input.dense()](
                        arma::uword column, std::span<double> lower, std::span<double> upper) {
      for (arma::uword k = 0; k < lower.size(); ++k) {
        const arma::uword row = column + k;
        narrow_entry(lower[k], upper[k], objective.domain(given.at(row, column), row, column));
      }
    };
    problem.sets.push_back(std::move(domain));
  }
}

}  // namespace gramsmith::detail

#pragma once

#include <cmath>

#include <gramsmith/solvers/expressions/arguments.hpp>
#include <gramsmith/solvers/expressions/masks.hpp>
#include <gramsmith/solvers/terms/degree_barrier.hpp>
#include <gramsmith/solvers/terms/frobenius_norm.hpp>
#include <gramsmith/solvers/terms/huber_loss.hpp>
#include <gramsmith/solvers/terms/inner.hpp>
#include <gramsmith/solvers/terms/log_barrier.hpp>
#include <gramsmith/solvers/terms/max_eigenvalue.hpp>
#include <gramsmith/solvers/terms/neg_log_det.hpp>
#include <gramsmith/solvers/terms/norm1.hpp>
#include <gramsmith/solvers/terms/norm21.hpp>
#include <gramsmith/solvers/terms/spectral_norm.hpp>
#include <gramsmith/solvers/terms/squared_degrees.hpp>
#include <gramsmith/solvers/terms/squared_norm.hpp>
#include <gramsmith/solvers/terms/trace_norm.hpp>
#include <gramsmith/solvers/terms/weighted_frobenius.hpp>

// From a convex summand to a term that does not look at the solver's input.
namespace gramsmith::detail::expr {

// The term of each function. A concave function stands negated in a convex formula.
inline SquaredNorm term_for(SumSquaresOf /*f*/, double weight) { return SquaredNorm{weight}; }
inline Norm1 term_for(Norm1Of /*f*/, double weight) { return Norm1{weight}; }
inline Norm21 term_for(Norm21Of /*f*/, double weight) { return Norm21{weight}; }
inline FrobeniusNorm term_for(FrobeniusNormOf /*f*/, double weight) {
  return FrobeniusNorm{weight};
}
inline TraceNorm term_for(TraceNormOf /*f*/, double weight) { return TraceNorm{weight}; }
inline SpectralNorm term_for(SpectralNormOf /*f*/, double weight) { return SpectralNorm{weight}; }
inline MaxEigenvalue term_for(MaxEigenvalueOf /*f*/, double weight) {
  return MaxEigenvalue{weight};
}
inline NegLogDet term_for(LogDetOf /*f*/, double weight) { return NegLogDet{weight}; }
inline LogBarrier term_for(SumLogOf /*f*/, double weight) { return LogBarrier{weight}; }

template <bool IsWeighted, class F>
auto weighted_if(double weight, F term) {
  if constexpr (IsWeighted) {
    return Scaled<F>{weight, std::move(term)};
  } else {
    return term;
  }
}

/// The weight with the argument's scale moved into it.
template <class S>
double full_weight(const S& summand) {
  return summand.weight * std::pow(std::abs(summand.argument.scale), S::FunctionType::degree);
}

template <class S>
double signed_weight(const S& summand) {
  return S::is_negated ? -summand.weight : summand.weight;
}

template <class S, class F>
concept SummandOf = std::same_as<typename S::FunctionType, F>;

template <class S, class F, class Map>
concept SummandOn = SummandOf<S, F> && std::same_as<typename S::ArgumentType::MapType, Map>;

/// A mask becomes the weights of a term.
template <class S>
auto lower_masked(const S& summand) {
  const auto& argument = summand.argument;
  if constexpr (SummandOf<S, SumSquaresOf>) {
    const WeightedLoss loss = masked_squares(argument.map, argument);
    return weighted_if<S::is_weighted>(
        summand.weight,
        On<IdentityMap, WeightedFrobenius>{{}, WeightedFrobenius{loss.weights}, loss.target});
  } else {
    const WeightedLoss loss = masked_norm1(argument.map, argument.times(summand.weight));
    if constexpr (S::ArgumentType::offset_kind == Offset::none) {
      return Norm1{loss.weights};
    } else {
      return On<IdentityMap, Norm1>{{}, Norm1{loss.weights}, loss.target};
    }
  }
}

/// What a summand exceeds its term by.
template <class S>
double constant_of(const S& summand) {
  if constexpr (SummandOn<S, SumSquaresOf, Masked>) {
    return summand.weight * masked_squares(summand.argument.map, summand.argument).constant;
  } else if constexpr (SummandOn<S, Norm1Of, Masked>) {
    return summand.weight * masked_norm1(summand.argument.map, summand.argument).constant;
  } else {
    return 0.0;
  }
}

template <class S>
auto lower_term(const S& summand) {
  using F = typename S::FunctionType;
  using Argument = typename S::ArgumentType;
  if constexpr (std::same_as<Argument, NoArgument>) {
    return weighted_if<S::is_weighted>(summand.weight, summand.function.term);
  } else if constexpr (SummandOf<S, Itself>) {
    return Inner{coefficients_of(summand.argument, signed_weight(summand))};
  } else if constexpr (SummandOf<S, DivergenceOf>) {
    static_assert(!SummandOf<S, DivergenceOf>, "An objective can have only one `kl`.");
    return SquaredNorm{};
  } else if constexpr (SummandOf<S, HuberOf>) {
    return weighted_if<S::is_weighted>(summand.weight,
                                       on(summand.argument, HuberLoss{summand.function.width}));
  } else if constexpr (SummandOn<S, SumSquaresOf, Masked> || SummandOn<S, Norm1Of, Masked>) {
    return lower_masked(summand);
  } else if constexpr (SummandOf<S, SumSquaresOf> && MultipleOf<Argument, RowSumMap>) {
    return SquaredDegrees{full_weight(summand)};
  } else if constexpr (SummandOf<S, SumLogOf> && Exactly<Argument, RowSumMap>) {
    return DegreeBarrier{summand.weight};
  } else if constexpr (Exactly<Argument, IdentityMap> ||
                       (MultipleOf<Argument, IdentityMap> && F::degree > 0)) {
    return term_for(summand.function, full_weight(summand));
  } else {
    return on(summand.argument, term_for(summand.function, summand.weight));
  }
}

}  // namespace gramsmith::detail::expr

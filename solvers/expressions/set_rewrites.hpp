#pragma once

#include <cmath>
#include <string_view>

#include <gramsmith/framework/maps/inner_map.hpp>
#include <gramsmith/projections/bistochastic.hpp>
#include <gramsmith/projections/box.hpp>
#include <gramsmith/projections/centered.hpp>
#include <gramsmith/projections/eigenvalue_bounds.hpp>
#include <gramsmith/projections/frobenius_ball.hpp>
#include <gramsmith/projections/half_space.hpp>
#include <gramsmith/projections/l1_ball.hpp>
#include <gramsmith/projections/nonnegative.hpp>
#include <gramsmith/projections/psd.hpp>
#include <gramsmith/projections/row_stochastic.hpp>
#include <gramsmith/projections/row_sum_bounds.hpp>
#include <gramsmith/projections/row_sums.hpp>
#include <gramsmith/projections/spectral_norm_ball.hpp>
#include <gramsmith/projections/total_weight.hpp>
#include <gramsmith/projections/trace.hpp>
#include <gramsmith/projections/trace_bounds.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>
#include <gramsmith/projections/unit_diagonal.hpp>
#include <gramsmith/projections/zero_diagonal.hpp>
#include <gramsmith/solvers/expressions/arguments.hpp>
#include <gramsmith/solvers/expressions/masks.hpp>
#include <gramsmith/solvers/expressions/uniform_sets.hpp>

// From a constraint to a set.
namespace gramsmith::detail::expr {

template <class Set>
Set between(const Interval& interval) {
  return Set{interval.lower, interval.upper};
}

/// For a node whose offset has one value, the interval in which that puts its map.
inline Interval interval_of(Relation relation, const Placement& node) {
  return solutions(relation, node.scale, node.offset.front());
}

template <class T, class Map>
concept Through = std::same_as<typename T::MapType, Map>;

template <class T>
concept Uniform = T::offset_kind == Offset::none || T::offset_kind == Offset::number ||
                  T::offset_kind == Offset::ones;

/// a·G − b·I
template <class T>
concept ShiftsSpectrum = Through<T, IdentityMap> && T::offset_kind == Offset::identity;

template <AffineNode T>
auto lower_psd(const T& node) {
  if constexpr (Exactly<T, IdentityMap>) {
    return PSD{};
  } else if constexpr (MultipleOf<T, IdentityMap> || ShiftsSpectrum<T>) {
    return between<EigenvalueBounds>(interval_of(Relation::at_least, node));
  } else {
    return on(node, PSD{});
  }
}

template <Relation R, AffineNode T>
auto lower_scalar(const T& node) {
  if constexpr (OfDirected<T> && !Through<T, TotalMap>) {
    const Interval values = solutions(R, 1.0, node.offset.front());
    return On<InnerMap, Box>{InnerMap{coefficients_of(node, 1.0)}, between<Box>(values)};
  } else if constexpr (Through<T, TraceMap> && R == Relation::equal) {
    return Trace{interval_of(R, node).lower};
  } else if constexpr (Through<T, TraceMap>) {
    return between<TraceBounds>(interval_of(R, node));
  } else if constexpr (Through<T, TotalMap>) {
    return between<TotalWeight>(interval_of(R, node));
  } else if constexpr (R == Relation::equal) {
    const double value = node.offset.front();
    return On<InnerMap, Box>{InnerMap{coefficients_of(node, 1.0)}, Box{value, value}};
  } else {
    const double sign = R == Relation::at_most ? 1.0 : -1.0;
    return HalfSpace{coefficients_of(node, sign), sign * node.offset.front()};
  }
}

template <Relation R, AffineNode T>
auto lower_bounds(const T& node) {
  if constexpr (Exactly<T, IdentityMap> && R == Relation::at_least) {
    return Nonnegative{};
  } else if constexpr (Through<T, Masked>) {
    return MaskedBounds{node.map, node, R};
  } else if constexpr (!Uniform<T>) {
    return on(node, between<Box>(solutions(R, 1.0, 0.0)));
  } else if constexpr (Through<T, IdentityMap>) {
    return between<Box>(interval_of(R, node));
  } else if constexpr (Through<T, DiagonalMap>) {
    return between<DiagonalBounds>(interval_of(R, node));
  } else if constexpr (Through<T, RowSumMap> && R == Relation::equal) {
    return EqualRowSums{interval_of(R, node).lower};
  } else if constexpr (Through<T, RowSumMap>) {
    return between<RowSumBounds>(interval_of(R, node));
  } else {
    return On<typename T::MapType, Box>{node.map, between<Box>(interval_of(R, node))};
  }
}

template <AffineNode T>
auto lower_equation(const T& node) {
  constexpr bool zeros = T::offset_kind == Offset::none;
  if constexpr (Through<T, DiagonalMap> && (zeros || T::offset_kind == Offset::ones)) {
    checked_scale(node.scale);
    return std::conditional_t<zeros, ZeroDiagonal, UnitDiagonal>{};
  } else if constexpr (Through<T, RowSumMap> && (zeros || T::offset_kind == Offset::ones)) {
    checked_scale(node.scale);
    using Ones = std::conditional_t<OfDirected<T>, RowStochastic, Bistochastic>;
    return std::conditional_t<zeros, Centered, Ones>{};
  } else if constexpr (Through<T, RowSumMap> && !Uniform<T>) {
    return RowSums{node.offset.over(checked_scale(node.scale)).entries(node.shape)};
  } else if constexpr (MultipleOf<T, Masked>) {
    return masked_support(node.map, node);
  } else {
    return lower_bounds<Relation::equal>(node);
  }
}

// The set in which each function is at most the bound.
inline FrobeniusBall ball_for(SumSquaresOf /*f*/, double bound) {
  return FrobeniusBall{std::sqrt(checked_radius(bound, "the bound on sum_squares"))};
}
inline L1Ball ball_for(Norm1Of /*f*/, double bound) { return L1Ball{bound}; }
inline FrobeniusBall ball_for(FrobeniusNormOf /*f*/, double bound) { return FrobeniusBall{bound}; }
inline TraceNormBall ball_for(TraceNormOf /*f*/, double bound) { return TraceNormBall{bound}; }
inline EigenvalueBounds ball_for(SpectralNormOf /*f*/, double bound) {
  return {-checked_radius(bound, "the bound on spectral_norm"), bound};
}
inline EigenvalueBounds ball_for(MaxEigenvalueOf /*f*/, double bound) {
  return {-arma::datum::inf, bound};
}

/// A `FrobeniusBall` for an argument that need not be symmetric. It needs no eigenvalues.
struct EuclideanBall {
  static constexpr std::string_view name = FrobeniusBall::name;
  FrobeniusBall ball;

  void project(arma::mat& matrix) const {
    arma::vec entries(matrix.memptr(), matrix.n_elem, false, true);
    ball.project_spectrum(entries);
  }
};

/// The same for a function of this argument. Bounds on eigenvalues need symmetry.
template <class Argument, class F>
auto ball_on(F function, double bound) {
  if constexpr (OfDirected<Argument> && std::same_as<F, SpectralNormOf>) {
    return SpectralNormBall{bound};
  } else {
    return ball_for(function, bound);
  }
}

/// summand ≤ bound
template <class S>
auto lower_ball(const S& summand, double bound) {
  using Argument = typename S::ArgumentType;
  constexpr int degree = S::FunctionType::degree;
  require_positive(summand.weight, "the weight of a function in a constraint");
  if constexpr (Exactly<Argument, IdentityMap> ||
                (MultipleOf<Argument, IdentityMap> && degree > 0)) {
    const double scale = std::pow(std::abs(checked_scale(summand.argument.scale)), degree);
    return ball_on<Argument>(summand.function, bound / (summand.weight * scale));
  } else if constexpr (std::same_as<decltype(ball_for(summand.function, bound)), FrobeniusBall> &&
                       !ShiftsSpectrum<Argument>) {
    return on(summand.argument, EuclideanBall{ball_for(summand.function, bound / summand.weight)});
  } else {
    return on(summand.argument, ball_on<Argument>(summand.function, bound / summand.weight));
  }
}

template <class S>
concept HasBall = requires(const S& summand) { ball_for(summand.function, 1.0); };

/// After an error, any set stands in for the constraint, so that no other error follows.
template <Relation R, class Tag, class... Summands>
auto lower_formula(const Formula<Tag, Summands...>& formula) {
  constexpr bool convex = R == Relation::at_most && (Summands::convex && ...);
  constexpr bool ball = sizeof...(Summands) == 1 && (HasBall<Summands> && ...);
  static_assert(convex,
                "This constraint is not convex: a convex function such as a norm can only be "
                "bounded from above, by `<=`.");
  static_assert(
      !convex || ball,
      "A constraint can bound a linear expression, or else one norm but `norm21`, `sum_squares` or "
      "`max_eigenvalue` by a number.");
  if constexpr (convex && ball) {
    return lower_ball(hana::at_c<0>(formula.summands), 0.0 - formula.constant);
  } else {
    return Box{0.0, 0.0};
  }
}

/// A set object stays as it is.
template <class T>
auto lower_constraint(const T& constraint) {
  if constexpr (!ConstraintNode<T>) {
    return constraint;
  } else if constexpr (FormulaNode<typename T::Constrained>) {
    return lower_formula<T::relation>(constraint.node);
  } else if constexpr (T::relation == Relation::psd) {
    return lower_psd(constraint.node);
  } else if constexpr (is_scalar<typename T::Constrained::MapType>) {
    return lower_scalar<T::relation>(constraint.node);
  } else if constexpr (T::relation == Relation::equal) {
    return lower_equation(constraint.node);
  } else {
    return lower_bounds<T::relation>(constraint.node);
  }
}

}  // namespace gramsmith::detail::expr

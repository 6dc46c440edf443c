#pragma once

#include <boost/hana/basic_tuple.hpp>

#include <gramsmith/framework/expressions/constraints.hpp>

// Rewrites of one node that hold only beside some constraint.
namespace gramsmith::detail::expr {

/// Whether `T` is the constraint that a multiple of `Map` is zero.
template <class T, class Map>
concept Vanishes = ConstraintNode<T> && T::relation == Relation::equal &&
                   AffineNode<typename T::Constrained> && MultipleOf<typename T::Constrained, Map>;

template <class T>
concept SaysPsd = ImpliesPsd<T> || (ConstraintNode<T> && T::relation == Relation::psd &&
                                    Exactly<typename T::Constrained, IdentityMap>);

/// The same multiple of another map.
template <class Map, class Tag, class Old, Scale S>
Affine<Tag, Map, S, Offset::none> with_map(const Affine<Tag, Old, S, Offset::none>& node,
                                           arma::uword columns) {
  return {{node.variable, {node.variable.points, columns}, node.scale}, {}};
}

/// ‖ℒ(G)‖² = ‖G1‖² + ‖G‖² if the diagonal is zero. Both terms join the graph step.
template <bool HasZeroDiagonal, class F, class Argument, bool IsNegated, bool IsWeighted>
auto split_laplacian(const Summand<F, Argument, IsNegated, IsWeighted>& summand) {
  if constexpr (HasZeroDiagonal && std::same_as<F, SumSquaresOf> &&
                MultipleOf<Argument, LaplacianMap>) {
    const auto of = [&]<class Part>(const Part& part) {
      return Summand<F, Part, IsNegated, IsWeighted>{{}, part, summand.weight};
    };
    const Argument& node = summand.argument;
    return hana::make_basic_tuple(of(with_map<RowSumMap>(node, 1)),
                                  of(with_map<IdentityMap>(node, node.variable.points)));
  } else {
    return hana::make_basic_tuple(summand);
  }
}

/// If G ⪰ 0, then Σ G_ij = 0 means G1 = 0, which the spectral block imposes exactly.
template <bool IsPsd, class T>
decltype(auto) center_rows(const T& constraint) {
  if constexpr (IsPsd && Vanishes<T, TotalMap>) {
    return compared_with_zero<Relation::equal>(with_map<RowSumMap>(constraint.node, 1));
  } else {
    return constraint;
  }
}

}  // namespace gramsmith::detail::expr

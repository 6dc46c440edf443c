#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <gramsmith/framework/expressions/constant.hpp>
#include <gramsmith/framework/expressions/map_nodes.hpp>
#include <gramsmith/framework/expressions/variable.hpp>
#include <gramsmith/framework/maps/identity_map.hpp>

namespace gramsmith {
namespace detail::expr {

/// What the type of a node says about its scale.
enum class Scale : unsigned char { one, minus_one, any };

/// The numbers of an `Affine`, which are the same for every type.
struct Placement {
  Variable variable;
  Shape shape;
  double scale = 1.0;
  Constant offset{};

  [[nodiscard]] Placement times(double factor) const {
    return {variable, shape, factor * scale, offset.times(factor)};
  }
};

/// `scale`·map(G) − `offset`. With `Offset::ones`, every entry of the offset is the scale.
template <class VariableTag, class Map, Scale S, Offset O>
struct Affine : Placement {
  using Tag = VariableTag;
  using MapType = Map;
  using AffineType = Affine;
  static constexpr Scale scale_kind = S;
  static constexpr Offset offset_kind = O;

  Map map;
};

template <class T>
concept AffineNode = requires { typename std::remove_cvref_t<T>::AffineType; };

/// Whether a node is a multiple of this map of the variable, with no offset.
template <class T, class Map>
concept MultipleOf = std::same_as<typename T::MapType, Map> && T::offset_kind == Offset::none;

/// Whether it is that map itself.
template <class T, class Map>
concept Exactly = MultipleOf<T, Map> && T::scale_kind == Scale::one;

constexpr Scale opposite(Scale scale) {
  if (scale == Scale::any) {
    return scale;
  }
  return scale == Scale::one ? Scale::minus_one : Scale::one;
}

/// The kind of a sum of two offsets.
constexpr Offset joined(Offset left, Offset right) {
  if (left == Offset::ones || right == Offset::ones) {
    return Offset::dense;
  }
  if (left == Offset::none || left == right) {
    return right;
  }
  return right == Offset::none ? left : Offset::dense;
}

template <class Tag, class Map, Scale S, Offset O>
Affine<Tag, Map, opposite(S), O> negated(const Affine<Tag, Map, S, O>& node) {
  return {node.times(-1.0), node.map};
}

template <class Tag, class Map, Scale S, Offset O>
Affine<Tag, Map, Scale::any, O> scaled(const Affine<Tag, Map, S, O>& node, double factor) {
  return {node.times(factor), node.map};
}

/// node − constant, where the constant is of the kind `Kind`.
template <Offset Kind, class Tag, class Map, Scale S, Offset O>
auto shifted(const Affine<Tag, Map, S, O>& node, const Constant& constant) {
  constexpr Offset kind = O == Offset::none && S == Scale::one ? Kind : joined(O, Kind);
  return Affine<Tag, Map, S, kind>{
      {node.variable, node.shape, node.scale, node.offset.plus(constant, node.shape)}, node.map};
}

template <AffineNode Left, AffineNode Right>
auto added(const Left& left, const Right& right) {
  const Variable variable = common_variable(left.variable, right.variable);
  require_shape(right.shape, left.shape, "an expression that is added to or compared with another");
  return Affine<CommonTag<typename Left::Tag, typename Right::Tag>,
                Added<typename Left::MapType, typename Right::MapType>, Scale::one,
                joined(Left::offset_kind, Right::offset_kind)>{
      {variable, left.shape, 1.0, left.offset.plus(right.offset, left.shape)},
      {left.scale, left.map, right.scale, right.map}};
}

/// outer(node), whose shape is `shape`.
template <class Outer, class Tag, class Map, Scale S, Offset O>
auto composed(const Outer& outer, Shape shape, const Affine<Tag, Map, S, O>& node) {
  constexpr Offset mapped = is_scalar<Outer> ? Offset::number : Offset::dense;
  constexpr Offset kind = O == Offset::none ? O : mapped;
  // NOLINTNEXTLINE(misc-const-correctness): it changes if there is an offset.
  Placement placement{node.variable, shape, node.scale};
  if constexpr (O != Offset::none) {
    placement.offset = Constant(arma::mat(outer.apply(node.offset.entries(node.shape))));
  }
  if constexpr (std::same_as<Map, IdentityMap>) {
    return Affine<Tag, Outer, S, kind>{placement, outer};
  } else {
    return Affine<Tag, Composed<Outer, Map>, S, kind>{placement, {outer, node.map}};
  }
}

template <class Tag>
using Bare = Affine<Tag, IdentityMap, Scale::one, Offset::none>;

template <class Tag>
Bare<Tag> bare(Variable variable) {
  return {{variable, {variable.points, variable.points}}, {}};
}

}  // namespace detail::expr

/// The unknown symmetric n × n matrix of a model. Its copies are the same variable. To mix two
/// variables is an error at run time or, if their tags differ, at compile time.
template <class Tag = void>
class SymmetricVariable : public detail::expr::Bare<Tag> {
 public:
  explicit SymmetricVariable(std::integral auto n)
      : detail::expr::Bare<Tag>(detail::expr::bare<Tag>(
            detail::expr::new_variable(static_cast<std::int64_t>(n), false))) {}
};

/// The same for a matrix that need not be symmetric.
template <class Tag = void>
class DirectedVariable : public detail::expr::Bare<detail::expr::DirectedTag<Tag>> {
  using Own = detail::expr::DirectedTag<Tag>;

 public:
  explicit DirectedVariable(std::integral auto n)
      : detail::expr::Bare<Own>(detail::expr::bare<Own>(
            detail::expr::new_variable(static_cast<std::int64_t>(n), true))) {}
};

}  // namespace gramsmith

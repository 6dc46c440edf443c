#pragma once

#include <utility>

#include <gramsmith/framework/expressions/arithmetic.hpp>
#include <gramsmith/framework/expressions/functions.hpp>

namespace gramsmith {
namespace detail::expr {

/// How a node compares with zero: entry by entry or, for `psd`, in its eigenvalues.
enum class Relation : unsigned char { at_most, at_least, equal, psd };

template <Relation R, class T>
struct Constraint {
  using Tag = typename T::Tag;
  using Constrained = T;
  static constexpr Relation relation = R;

  T node;
};

template <class T>
concept ConstraintNode = requires { typename std::remove_cvref_t<T>::Constrained; };

constexpr Relation reversed(Relation relation) {
  if (relation == Relation::equal) {
    return relation;
  }
  return relation == Relation::at_most ? Relation::at_least : Relation::at_most;
}

/// A formula ends up at most zero, and a linear node without a minus sign.
template <Relation R, Node T>
auto compared_with_zero(const T& node) {
  if constexpr (FormulaNode<T>) {
    if constexpr (R == Relation::at_least) {
      return Constraint<reversed(R), decltype(-node)>{-node};
    } else {
      return Constraint<R, T>{node};
    }
  } else if constexpr (T::scale_kind == Scale::minus_one) {
    return Constraint<reversed(R), decltype(-node)>{-node};
  } else {
    return Constraint<R, typename T::AffineType>{node};
  }
}

/// A literal 0 converts to a null pointer, which beats the conversion to a `Number`. So the type
/// of `G >= 0` differs from that of `G >= c`.
using LiteralZero = const struct Zero*;

struct Number {
  template <NumberOperand T>
  Number(T given) : value(static_cast<double>(given)) {}
  double value;
};

template <class Left, class Right>
concept Comparable = Operands<Left, Right> && !NumberOperand<Left> && !NumberOperand<Right>;

template <class Left, class Right>
  requires Comparable<Left, Right>
auto operator<=(Left&& left, Right&& right) {
  return compared_with_zero<Relation::at_most>(std::forward<Left>(left) -
                                               std::forward<Right>(right));
}
auto operator<=(const Node auto& left, Number right) {
  return compared_with_zero<Relation::at_most>(left - right.value);
}
auto operator<=(Number left, const Node auto& right) {
  return compared_with_zero<Relation::at_least>(right - left.value);
}
auto operator<=(const Node auto& left, LiteralZero /*right*/) {
  return compared_with_zero<Relation::at_most>(left);
}
auto operator<=(LiteralZero /*left*/, const Node auto& right) {
  return compared_with_zero<Relation::at_least>(right);
}

template <class Left, class Right>
  requires Comparable<Left, Right>
auto operator>=(Left&& left, Right&& right) {
  return compared_with_zero<Relation::at_least>(std::forward<Left>(left) -
                                                std::forward<Right>(right));
}
auto operator>=(const Node auto& left, Number right) {
  return compared_with_zero<Relation::at_least>(left - right.value);
}
auto operator>=(Number left, const Node auto& right) {
  return compared_with_zero<Relation::at_most>(right - left.value);
}
auto operator>=(const Node auto& left, LiteralZero /*right*/) {
  return compared_with_zero<Relation::at_least>(left);
}
auto operator>=(LiteralZero /*left*/, const Node auto& right) {
  return compared_with_zero<Relation::at_most>(right);
}

template <class Left, class Right>
  requires Comparable<Left, Right>
auto operator==(Left&& left, Right&& right) {
  return compared_with_zero<Relation::equal>(std::forward<Left>(left) - std::forward<Right>(right));
}
auto operator==(const Node auto& left, Number right) {
  return compared_with_zero<Relation::equal>(left - right.value);
}
auto operator==(Number left, const Node auto& right) {
  return compared_with_zero<Relation::equal>(right - left.value);
}
auto operator==(const Node auto& left, LiteralZero /*right*/) {
  return compared_with_zero<Relation::equal>(left);
}
auto operator==(LiteralZero /*left*/, const Node auto& right) {
  return compared_with_zero<Relation::equal>(right);
}

/// Stands for a comparison that the language lacks, so that no other error follows.
template <class Left, class Right>
auto unsupported_comparison(const Left& left, const Right& right) {
  static_assert(!std::same_as<Left, Left>,
                "A constraint is one comparison by `<=`, `>=` or `==`, so write `0 <= G <= 1` as "
                "`G >= 0, G <= 1`.");
  if constexpr (ConstraintNode<Left>) {
    return left;
  } else if constexpr (Node<Left>) {
    return compared_with_zero<Relation::at_most>(left);
  } else {
    return compared_with_zero<Relation::at_most>(right);
  }
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator<(const Left& left, const Right& right) {
  return unsupported_comparison(left, right);
}
template <class Left, class Right>
  requires Operands<Left, Right>
auto operator>(const Left& left, const Right& right) {
  return unsupported_comparison(left, right);
}
auto operator<=(const ConstraintNode auto& left, const auto& right) {
  return unsupported_comparison(left, right);
}
auto operator>=(const ConstraintNode auto& left, const auto& right) {
  return unsupported_comparison(left, right);
}

}  // namespace detail::expr

/// X ⪰ 0
template <detail::expr::Node T>
auto psd(const T& x) {
  using Argument = decltype(as_affine(x));
  return detail::expr::Constraint<detail::expr::Relation::psd, Argument>{
      as_spectral(x, "the argument of psd")};
}

}  // namespace gramsmith

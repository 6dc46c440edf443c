#pragma once

#include <utility>

#include <gramsmith/framework/expressions/formula.hpp>
#include <gramsmith/framework/maps/product_map.hpp>

// The operators +, −, *, / and % on nodes, which argument-dependent lookup finds.
namespace gramsmith::detail::expr {

template <class T>
concept ConstantOperand = NumberOperand<T> || MatrixOperand<T>;

/// A variable and no concept, since clang runs out of memory when it orders overloads by all the
/// requirements of a term.
template <class T>
inline constexpr bool is_term_object = MeantAsObjective<std::remove_cvref_t<T>>;

template <class T>
concept Operand = Node<T> || ConstantOperand<T> || is_term_object<T>;

/// The test for a node comes first, since every sum in sight of these operators is put to it.
template <class Left, class Right>
concept Operands = (Node<Left> && Operand<Right>) || (Node<Right> && Operand<Left>);

template <Node T>
auto operator-(const T& node) {
  return expr::negated(node);
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator+(Left&& left, Right&& right) {
  if constexpr (AffineNode<Left> && AffineNode<Right>) {
    return expr::added(left, right);
  } else if constexpr (AffineNode<Left> && ConstantOperand<Right>) {
    return shifted<joined(Offset::none, offset_of<Right>())>(
        left, capture(std::forward<Right>(right)).times(-1.0));
  } else if constexpr (ConstantOperand<Left> && AffineNode<Right>) {
    return shifted<joined(Offset::none, offset_of<Left>())>(
        right, capture(std::forward<Left>(left)).times(-1.0));
  } else {
    return expr::added(as_formula(left), as_formula(right));
  }
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator-(Left&& left, Right&& right) {
  if constexpr (AffineNode<Left> && AffineNode<Right>) {
    return expr::added(left, expr::negated(right));
  } else if constexpr (AffineNode<Left> && ConstantOperand<Right>) {
    return shifted<offset_of<Right>()>(left, capture(std::forward<Right>(right)));
  } else if constexpr (ConstantOperand<Left> && AffineNode<Right>) {
    return expr::negated(shifted<offset_of<Left>()>(right, capture(std::forward<Left>(left))));
  } else {
    return expr::added(as_formula(left), expr::negated(as_formula(right)));
  }
}

/// Stands for a product that the language lacks, so that no other error follows.
template <class Left, class Right>
auto unsupported_product(const Left& left, const Right& right) {
  static_assert(!Operands<Left, Right>,
                "An expression can only be multiplied or divided by a number or, if it is linear, "
                "by a matrix from the right or entry by entry, as in `Z * X` and `M % G`.");
  if constexpr (Node<Left>) {
    return left;
  } else {
    return right;
  }
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator*(const Left& left, const Right& right) {
  if constexpr (NumberOperand<Left>) {
    return expr::scaled(right, static_cast<double>(left));
  } else if constexpr (NumberOperand<Right>) {
    return expr::scaled(left, static_cast<double>(right));
  } else if constexpr (AffineNode<Left> && MatrixOperand<Right>) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): other operands are converted.
    const arma::mat points(right);
    require_shape({points.n_rows, points.n_cols}, {left.shape.columns, points.n_cols},
                  "the matrix of a product");
    return composed(ProductMap{points}, {left.shape.rows, points.n_cols},
                    typename Left::AffineType(left));
  } else {
    return unsupported_product(left, right);
  }
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator/(const Left& left, const Right& right) {
  if constexpr (NumberOperand<Right>) {
    return expr::scaled(left, 1.0 / static_cast<double>(right));
  } else {
    return unsupported_product(left, right);
  }
}

template <AffineNode T>
auto masked(const Constant& mask, const T& node) {
  mask.require(node.shape, "the mask");
  return composed(Masked{mask}, node.shape, node);
}

template <class Left, class Right>
  requires Operands<Left, Right>
auto operator%(Left&& left, Right&& right) {
  if constexpr (MatrixOperand<Left> && AffineNode<Right>) {
    return masked(capture(std::forward<Left>(left)), right);
  } else if constexpr (AffineNode<Left> && MatrixOperand<Right>) {
    return masked(capture(std::forward<Right>(right)), left);
  } else {
    return unsupported_product(left, right);
  }
}

}  // namespace gramsmith::detail::expr

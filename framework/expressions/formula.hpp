#pragma once

#include <concepts>
#include <tuple>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/concat.hpp>
#include <boost/hana/unpack.hpp>

#include <gramsmith/framework/expressions/affine.hpp>
#include <gramsmith/framework/model/combinations.hpp>
#include <gramsmith/framework/model/weight.hpp>

namespace gramsmith::detail::expr {

namespace hana = boost::hana;

enum class Convexity : unsigned char { convex, concave, linear };

/// What the rewrites know of a function. It has a `Degree` of k > 0 if f(aX) = |a|ᵏ f(X).
template <Convexity C, int Degree = 0>
struct Function {
  static constexpr Convexity convexity = C;
  static constexpr int degree = Degree;
};

/// The function of a linear scalar, such as the trace, that stands in a formula.
struct Itself : Function<Convexity::linear> {};

/// The function of a term object. It has no argument.
template <class T>
struct TermObject : Function<Convexity::convex> {
  T term;
};

struct NoArgument {};

/// ±weight·function(argument). The weight is one unless `IsWeighted`, and never negative.
template <class F, class Argument, bool IsNegated = false, bool IsWeighted = false>
struct Summand {
  using FunctionType = F;
  using ArgumentType = Argument;
  static constexpr bool is_negated = IsNegated;
  static constexpr bool is_weighted = IsWeighted;
  static constexpr bool convex =
      F::convexity != (IsNegated ? Convexity::convex : Convexity::concave);

  F function;
  Argument argument;
  double weight = 1.0;
};

/// A sum of summands and a number.
template <class VariableTag, class... Summands>
struct Formula {
  using Tag = VariableTag;
  using SummandList = hana::basic_tuple<Summands...>;
  static constexpr bool convex = (Summands::convex && ...);

  Variable variable;
  SummandList summands;
  double constant = 0.0;
};

template <class T>
concept FormulaNode = requires { typename std::remove_cvref_t<T>::SummandList; };

template <class T>
concept Node = AffineNode<T> || FormulaNode<T>;

template <class Tag, class... Summands>
Formula<Tag, Summands...> formula_of(Variable variable, double constant,
                                     const Summands&... summands) {
  return {variable, hana::basic_tuple<Summands...>{summands...}, constant};
}

template <class F, AffineNode Argument>
auto applied(const F& function, const Argument& argument) {
  return formula_of<typename Argument::Tag>(
      argument.variable, 0.0, Summand<F, typename Argument::AffineType>{function, argument});
}

template <class F, class Argument, bool IsNegated, bool IsWeighted>
Summand<F, Argument, !IsNegated, IsWeighted> negated(
    const Summand<F, Argument, IsNegated, IsWeighted>& summand) {
  return {summand.function, summand.argument, summand.weight};
}

template <class F, class Argument, bool IsNegated, bool IsWeighted>
Summand<F, Argument, IsNegated, true> scaled(
    const Summand<F, Argument, IsNegated, IsWeighted>& summand, double weight) {
  return {summand.function, summand.argument, weight * summand.weight};
}

template <class Tag, class... Summands>
auto negated(const Formula<Tag, Summands...>& formula) {
  return hana::unpack(formula.summands, [&](const Summands&... summands) {
    return formula_of<Tag>(formula.variable, -formula.constant, expr::negated(summands)...);
  });
}

template <class Tag, class... Summands>
auto scaled(const Formula<Tag, Summands...>& formula, double weight) {
  checked_weight(weight, "a function in an expression");
  return hana::unpack(formula.summands, [&](const Summands&... summands) {
    return formula_of<Tag>(formula.variable, weight * formula.constant,
                           expr::scaled(summands, weight)...);
  });
}

template <class LeftTag, class... Lefts, class RightTag, class... Rights>
Formula<CommonTag<LeftTag, RightTag>, Lefts..., Rights...> added(
    const Formula<LeftTag, Lefts...>& left, const Formula<RightTag, Rights...>& right) {
  return {common_variable(left.variable, right.variable),
          hana::concat(left.summands, right.summands), left.constant + right.constant};
}

template <bool IsNumber>
constexpr bool require_number() {
  static_assert(IsNumber,
                "An objective is a number, so a matrix or a column must stand inside a function "
                "such as `sum`, `trace` or `sum_squares`.");
  return true;
}

/// Whatever may stand in an objective, as a formula.
template <class T>
auto as_formula(const T& value) {
  if constexpr (FormulaNode<T>) {
    return value;
  } else if constexpr (AffineNode<T>) {
    static_assert(require_number<is_scalar<typename T::MapType>>());
    auto formula = applied(Itself{}, value);
    formula.constant = -value.offset.front();
    return formula;
  } else if constexpr (NumberOperand<T> || MatrixOperand<T>) {
    static_assert(require_number<NumberOperand<T>>());
    return formula_of<NoVariable>({}, capture(value).front());
  } else {
    return std::apply(
        []<class... Terms>(const Terms&... terms) {
          return formula_of<NoVariable>({}, 0.0,
                                        Summand<TermObject<Terms>, NoArgument>{{{}, terms}, {}}...);
        },
        terms_of(value));
  }
}

/// The argument of a map or a function. After the error the variable stands in for a formula, so
/// that no other error follows.
template <Node T>
auto as_affine(const T& node) {
  static_assert(AffineNode<T>,
                "The argument of a function or a map must be linear in the variable, and not "
                "another function of it.");
  if constexpr (AffineNode<T>) {
    return typename T::AffineType(node);
  } else {
    return bare<typename T::Tag>(node.variable);
  }
}

}  // namespace gramsmith::detail::expr

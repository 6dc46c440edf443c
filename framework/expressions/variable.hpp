#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <armadillo>

namespace gramsmith::detail::expr {

/// Which variable a node depends on. The default is none.
struct Variable {
  std::uint64_t identity = 0;
  arma::uword points = 0;
  bool directed = false;
};

/// One that differs from all others.
Variable new_variable(std::int64_t points, bool directed);

/// The variable of two nodes that are joined. Refuses different ones.
Variable common_variable(Variable left, Variable right);

/// The tag of a node without a variable.
struct NoVariable {};

/// The tag of a directed variable.
template <class Own>
struct DirectedTag {};

template <class Tag>
inline constexpr bool is_directed_tag = false;
template <class Own>
inline constexpr bool is_directed_tag<DirectedTag<Own>> = true;

template <class T>
concept OfDirected = is_directed_tag<typename T::Tag>;

template <bool Same>
constexpr bool require_one_tag() {
  static_assert(Same,
                "A model has one variable, but this one mixes variables with different tags.");
  return true;
}

/// The tag of nodes that are joined.
template <class... Tags>
struct CommonTagOf {
  using Type = NoVariable;
};

template <class First, class... Others>
struct CommonTagOf<First, Others...> {
  using Rest = typename CommonTagOf<Others...>::Type;
  using Type = std::conditional_t<std::same_as<First, NoVariable>, Rest, First>;
  static_assert(require_one_tag<std::same_as<Rest, Type> || std::same_as<Rest, NoVariable>>());
};

template <class... Tags>
using CommonTag = typename CommonTagOf<Tags...>::Type;

}  // namespace gramsmith::detail::expr

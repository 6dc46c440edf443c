#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <utility>

#include <gramsmith/solvers/alternation/graph_block.hpp>
#include <gramsmith/solvers/alternation/solver_blocks.hpp>

// The bookkeeping behind the template arguments and the constructor of `Alternating`.
namespace gramsmith::detail {

/// The block that a policy stands for.
template <class Policy>
struct AsBlock {
  using Type = Policy;
};
template <class F, class... Parts>
struct AsBlock<SplittingALM<F, Parts...>> {
  using Type = SolverBlock<SolvedGraph, SplittingALM<F, Parts...>>;
};
template <class... Parts>
struct AsBlock<SplittingALM<SelfExpression, Parts...>> {
  using Type = GraphBlock<Parts...>;
};

template <class Policy>
using BlockOf = typename AsBlock<Policy>::Type;

template <class Block, class Part>
concept Takes = std::same_as<Block, Part> || requires { requires Block::template takes<Part>; };

/// The position of the first block that takes a constructor argument.
template <class Part, class... Policies>
constexpr std::size_t taker_of() {
  std::size_t position = 0;
  static_cast<void>(((Takes<BlockOf<Policies>, Part> || (++position, false)) || ...));
  return position;
}

/// Whether a part is a block, and no term or set of one.
template <class Part>
inline constexpr bool is_block = AlternatingBlock<Part>;

/// `Template` of the policies, with the one at `Position` replaced.
template <template <class...> class Template, std::size_t Position, class Other, class... Policies>
struct Replaced {
  template <std::size_t... At>
  static auto type_of(std::index_sequence<At...>)
      -> std::type_identity<Template<std::conditional_t<At == Position, Other, Policies>...>>;
  using Type = typename decltype(type_of(std::index_sequence_for<Policies...>()))::type;
};

/// A policy with the parts in a tuple added or removed. With none it need not allow that.
template <class Policy, class Parts>
struct Edited {
  using With = Policy;
};
template <class Policy, class First, class... Rest>
struct Edited<Policy, std::tuple<First, Rest...>> {
  using With = typename Policy::template With<First, Rest...>;
};

template <class Policy, class Parts>
struct Reduced {
  using Without = Policy;
};
template <class Policy, class First, class... Rest>
struct Reduced<Policy, std::tuple<First, Rest...>> {
  using Without = typename Policy::template Without<First, Rest...>;
};

}  // namespace gramsmith::detail

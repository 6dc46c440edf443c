#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <utility>

#include <gramsmith/solvers/alternation/alternating.hpp>
#include <gramsmith/solvers/alternation/consensus_kernel.hpp>

// Takes a method's type apart, and puts it together again with some of its terms and sets.
namespace gramsmith::detail {

/// Bit i stands for part number i of `SolverParts::Sets`.
using SetMask = unsigned;

constexpr bool has_set(SetMask subset, std::size_t set) { return ((subset >> set) & 1U) != 0; }

inline constexpr std::size_t most_sets_for_subsets = 6;

constexpr std::size_t subset_count(std::size_t sets, bool leave_one_out) {
  return leave_one_out && sets > 2 ? sets + 2 : std::size_t{1} << sets;
}

/// The subsets of an ablation, from all sets down to none.
constexpr SetMask nth_subset(std::size_t index, std::size_t sets, bool leave_one_out) {
  const SetMask all = (1U << sets) - 1;
  if (!leave_one_out || sets <= 2 || index == 0) {
    return all - static_cast<SetMask>(index);
  }
  return index > sets ? 0 : all & ~(1U << (index - 1));
}

template <SetMask Mask, class List, class = std::make_index_sequence<std::tuple_size_v<List>>>
struct Masked;
template <SetMask Mask, class... Sets, std::size_t... Positions>
struct Masked<Mask, std::tuple<Sets...>, std::index_sequence<Positions...>> {
  using Type = Joined<KeptIf<has_set(Mask, Positions), Sets>...>;
};

/// The bits of the sets of type `Part`.
template <class Part, class List>
inline constexpr SetMask mask_of = 0;
template <class Part, class First, class... Rest>
inline constexpr SetMask mask_of<Part, std::tuple<First, Rest...>> =
    (std::same_as<Part, First> ? 1U : 0U) | (mask_of<Part, std::tuple<Rest...>> << 1U);

template <class Solver, class... Policies>
struct WithPolicies {
  using Type = typename Solver::template Using<Policies...>;
};
template <class Graph, class... Others, class... Policies>
struct WithPolicies<Alternating<Graph, Others...>, Policies...> {
  using Type = Alternating<typename Graph::template Using<Policies...>, Others...>;
};

/// Of a block that lists no sets.
template <class Block>
struct SolverParts {
  using Sets = std::tuple<>;
  static constexpr std::size_t terms = 0;
  template <SetMask>
  using Subset = Block;
};

template <class F, class... Parts>
struct SolverParts<SplittingALM<F, Parts...>> {
  /// A single term is never left out.
  static constexpr std::size_t terms =
      std::tuple_size_v<TermsOf<F>> > 1 ? std::tuple_size_v<TermsOf<F>> : 0;
  using OwnSets = WithRole<PartRole::set, Parts...>;
  /// What can be left out: the terms, and then the sets.
  using Sets = decltype(std::tuple_cat(
      std::declval<std::conditional_t<terms == 0, std::tuple<>, TermsOf<F>>>(),
      std::declval<OwnSets>()));
  static constexpr std::size_t graph_sets = std::tuple_size_v<Sets>;

  template <class Part>
  static constexpr bool takes = count_of<Part, Parts...> > 0 || mask_of<Part, TermsOf<F>> != 0;

  template <SetMask Mask>
  using Objective =
      std::conditional_t<terms == 0, F, ObjectiveOf<typename Masked<Mask, TermsOf<F>>::Type>>;

  template <SetMask Mask>
  using Subset = Rebuilt<SplittingALM, KeptIf<true, Objective<Mask>>,
                         typename Masked<(Mask >> terms), OwnSets>::Type,
                         KeptIf<role_of<Parts>() != PartRole::set, Parts>...>;
};

template <class... Listed>
struct SolverParts<ConsensusKernel<Listed...>> {
  using Sets = std::tuple<Listed...>;
  template <SetMask Mask>
  using Subset = Rebuilt<ConsensusKernel, typename Masked<Mask, Sets>::Type>;
};

/// The graph's terms and sets come first, and then the sets of the other blocks.
template <class Graph, class... Others>
struct SolverParts<Alternating<Graph, Others...>> {
  using Sets = decltype(std::tuple_cat(std::declval<typename SolverParts<Graph>::Sets>(),
                                       std::declval<typename SolverParts<Others>::Sets>()...));
  static constexpr std::size_t terms = SolverParts<Graph>::terms;
  static constexpr std::size_t graph_sets = std::tuple_size_v<typename SolverParts<Graph>::Sets>;

  template <class Part>
  static constexpr bool takes = taker_of<Part, Graph, Others...>() <= sizeof...(Others);

  /// Where the sets of one of the other blocks begin.
  static constexpr std::size_t first_set(std::size_t block) {
    const std::array<std::size_t, sizeof...(Others)> counts{
        std::tuple_size_v<typename SolverParts<Others>::Sets>...};
    return std::accumulate(counts.begin(), counts.begin() + block, graph_sets);
  }

  template <SetMask Mask, std::size_t... At>
  static auto subset(std::index_sequence<At...>) -> std::type_identity<
      Alternating<typename SolverParts<Graph>::template Subset<Mask>,
                  typename SolverParts<Others>::template Subset<(Mask >> first_set(At))>...>>;

  template <SetMask Mask>
  using Subset = typename decltype(subset<Mask>(std::index_sequence_for<Others...>()))::type;
};

/// The bit of the set that a constructor argument is for, or 0. Those of one type match in order.
template <class Method, std::size_t Position, class... Given>
constexpr SetMask bit_of_given() {
  using Part = std::tuple_element_t<Position, std::tuple<Given...>>;
  SetMask mask = mask_of<Part, typename SolverParts<Method>::Sets>;
  SetMask earlier = mask_of<Part, std::tuple<Given...>> & ((1U << Position) - 1);
  for (; earlier != 0; earlier &= earlier - 1) {
    mask &= mask - 1;
  }
  return mask & (~mask + 1);
}

/// Those of `given` that `Solver` takes, when it has the sets `Mask` of `Method`.
template <class Method, class Solver, SetMask Mask, class... Given, std::size_t... Positions>
auto parts_for(const std::tuple<Given...>& given, std::index_sequence<Positions...> /*all*/) {
  return std::tuple_cat(kept_if<(SolverParts<Solver>::template takes<Given> &&
                                 (bit_of_given<Method, Positions, Given...>() & ~Mask) == 0)>(
      std::get<Positions>(given))...);
}

}  // namespace gramsmith::detail

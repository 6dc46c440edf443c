#pragma once

#include <concepts>
#include <tuple>

#include <gramsmith/solvers/alternation/graph_block.hpp>
#include <gramsmith/solvers/alternation/rounds.hpp>

namespace gramsmith {

namespace detail {

template <class Policy>
struct AsBlock {
  using Type = Policy;
};
template <class... Parts>
struct AsBlock<SplittingALM<SelfExpression, Parts...>> {
  using Type = GraphBlock<Parts...>;
};

template <class Block, class Part>
concept Takes = std::same_as<Block, Part> || requires { requires Block::template takes<Part>; };

/// The position of the first block that takes a constructor argument.
template <class Part, class... Blocks>
constexpr std::size_t taker_of() {
  std::size_t position = 0;
  static_cast<void>(((Takes<Blocks, Part> || (++position, false)) || ...));
  return position;
}

template <AlternatingBlock Block>
AnyBlock erase_block(Block& block) {
  AnyBlock erased;
  erased.update = [&block](auto& state, const Turn& turn) { return block.update(state, turn); };
  if constexpr (requires(AlternatingState& state, Turn turn) { block.start(state, turn); }) {
    erased.start = [&block](auto& state, const Turn& turn) { block.start(state, turn); };
  }
  if constexpr (requires(AlternatingState& state, Turn turn) { block.finish(state, turn); }) {
    erased.finish = [&block](auto& state, const Turn& turn) { block.finish(state, turn); };
  }
  return erased;
}

}  // namespace detail

/// Learns a graph, a consensus kernel and an embedding from several kernels, by minimising over
/// each in turn. Each policy is an `AlternatingBlock`; `Graph` may also be a
/// `SplittingALM<SelfExpression, …>`.
template <class Graph, class Kernel, class Indicator>
class Alternating {
  using GraphBlock = typename detail::AsBlock<Graph>::Type;
  static_assert(AlternatingBlock<GraphBlock> && AlternatingBlock<Kernel> &&
                    AlternatingBlock<Indicator>,
                "A block needs `BlockStep update(AlternatingState&, const Turn&)`; the graph's may "
                "be a `SplittingALM<SelfExpression, ...>` instead.");

  template <class Part>
  static constexpr std::size_t taker = detail::taker_of<Part, GraphBlock, Kernel, Indicator>();

  // Members of a struct are looked up on use, so a block need not have them all.
  template <class Block, class... Sets>
  struct Edit {
    using With = typename Block::template With<Sets...>;
  };
  template <class Block, class... Sets>
  struct Removal {
    using Without = typename Block::template Without<Sets...>;
  };

 public:
  /// These change the graph's sets.
  template <class... Sets>
  using With = Alternating<typename Edit<Graph, Sets...>::With, Kernel, Indicator>;
  template <class... Sets>
  using Without = Alternating<typename Removal<Graph, Sets...>::Without, Kernel, Indicator>;

  template <class... Sets>
  using WithKernel = Alternating<Graph, typename Edit<Kernel, Sets...>::With, Indicator>;
  template <class Other>
  using WithIndicator = Alternating<Graph, Kernel, Other>;

  /// Takes blocks, and their parts that have parameters, in any order. A part goes to the first
  /// block that has it; to give the kernel a set that the graph has too, pass the whole kernel
  /// block.
  template <class... Given>
    requires(detail::count_of<Alternating, Given...> == 0)
  explicit(sizeof...(Given) > 0) Alternating(const Given&... given)
      : graph_(build<GraphBlock, 0>(given...)),
        kernel_(build<Kernel, 1>(given...)),
        indicator_(build<Indicator, 2>(given...)) {
    static_assert(((taker<Given> < 3) && ...),
                  "The constructor was passed something that is not among this solver's parts.");
  }

  /// Throws `InputError` for bad input.
  [[nodiscard]] AlternatingResult solve(const KernelList& kernels,
                                        const AlternatingOptions& options = {}) const {
    Alternating copy = *this;
    return detail::alternate({detail::erase_block(copy.graph_), detail::erase_block(copy.kernel_),
                              detail::erase_block(copy.indicator_)},
                             kernels, options);
  }

 private:
  template <class Block, std::size_t Position, class... Given>
  static Block build(const Given&... given) {
    static_assert(std::default_initializable<Block> || ((taker<Given> == Position) || ...),
                  "A block with parameters, such as `SpectralIndicator{clusters}`, must be passed "
                  "to the constructor.");
    return std::make_from_tuple<Block>(
        std::tuple_cat(detail::kept_if < taker<Given> == Position > (given)...));
  }

  GraphBlock graph_;
  Kernel kernel_;
  Indicator indicator_;
};

}  // namespace gramsmith

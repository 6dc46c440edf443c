#pragma once

#include <concepts>
#include <tuple>
#include <utility>

#include <gramsmith/solvers/alternation/block_list.hpp>
#include <gramsmith/solvers/alternation/rounds.hpp>
#include <gramsmith/solvers/alternation/view_weights.hpp>

namespace gramsmith {

/// Minimises a sum J over several variables, by giving each block its turn. `Graph` is the block of
/// the graph, and is usually a `SplittingALM`. The others are `AlternatingBlock`s.
template <class Graph, class... Others>
class Alternating {
  static_assert(AlternatingBlock<detail::BlockOf<Graph>> && (AlternatingBlock<Others> && ...),
                "A block needs `BlockStep update(AlternatingState&, const Turn&)`; the graph's may "
                "be a `SplittingALM` instead, and any other solver goes in an `EachView`.");

  static constexpr std::size_t count = 1 + sizeof...(Others);

  template <class Part>
  static constexpr std::size_t taker = detail::taker_of<Part, Graph, Others...>();

  template <std::size_t Position>
  using Policy = std::tuple_element_t<Position, std::tuple<Graph, Others...>>;

  /// Those of the parts that are the concern of the block at this position.
  template <std::size_t Position, class... Parts>
  using PartsOf = detail::Rebuilt<
      std::tuple,
      detail::KeptIf<!detail::is_block<Parts> && taker<Parts> % count == Position, Parts>...>;

  template <class Positions, class... Parts>
  struct Removal;
  template <std::size_t... At, class... Parts>
  struct Removal<std::index_sequence<At...>, Parts...> {
    static_assert(((!detail::is_block<Parts> || detail::count_of<Parts, Others...> > 0) && ...),
                  "`Without` names a block that this solver does not have.");
    using Type = detail::Rebuilt<
        gramsmith::Alternating,
        detail::KeptIf<detail::count_of<Policy<At>, Parts...> == 0,
                       typename detail::Reduced<Policy<At>, PartsOf<At, Parts...>>::Without>...>;
  };

  template <class... Parts>
  struct Addition {
    using Own = detail::Rebuilt<std::tuple, detail::KeptIf<!detail::is_block<Parts>, Parts>...>;
    using Type = detail::Rebuilt<
        gramsmith::Alternating, detail::KeptIf<true, typename detail::Edited<Graph, Own>::With>,
        detail::KeptIf<true, Others>..., detail::KeptIf<detail::is_block<Parts>, Parts>...>;
  };

  template <class... Sets>
  struct SecondEdit {
    using Type = typename detail::Edited<Policy<1 % count>, std::tuple<Sets...>>::With;
  };

 public:
  /// `With` adds terms and sets to the graph, and blocks at the end. `Without` takes each from the
  /// first block that has it.
  template <class... Parts>
  using With = typename Addition<Parts...>::Type;
  template <class... Parts>
  using Without = typename Removal<std::make_index_sequence<count>, Parts...>::Type;

  /// With another block at a position, counted from 0.
  template <std::size_t Position, class Other>
  using WithBlock =
      typename detail::Replaced<gramsmith::Alternating, Position, Other, Graph, Others...>::Type;
  /// The kernel is the second block, and the indicator the last.
  template <class... Sets>
  using WithKernel = WithBlock<1, typename SecondEdit<Sets...>::Type>;
  template <class Other>
  using WithIndicator = WithBlock<count - 1, Other>;

  using GraphSolver = Graph;

  /// Whether its blocks are meant for kernels, as SMKL's are.
  static constexpr bool takes_kernels =
      !std::derived_from<detail::BlockOf<Graph>, detail::SolvedGraph>;

  /// Takes blocks, and their parts that have parameters, in any order. A part goes to the first
  /// block that has it; to give it to a later one, pass that whole block.
  template <class... Given>
    requires(detail::count_of<Alternating, Given...> == 0)
  explicit(sizeof...(Given) > 0) Alternating(const Given&... given)
      : blocks_(build_all(std::make_index_sequence<count>(), given...)) {
    static_assert(((taker<Given> < count) && ...),
                  "The constructor was passed something that is not among this solver's parts.");
  }

  // These throw `InputError` for bad input.

  [[nodiscard]] AlternatingResult solve(const Views& views,
                                        const AlternatingOptions& options = {}) const {
    return detail::alternate(erased(), {}, views, options);
  }

  /// For one dense or sparse matrix.
  [[nodiscard]] AlternatingResult solve(const arma::mat& input,
                                        const AlternatingOptions& options = {}) const
    requires(!takes_kernels)
  {
    return solve(one_view(input), options);
  }
  template <std::same_as<arma::sp_mat> Sparse>
  [[nodiscard]] AlternatingResult solve(const Sparse& input,
                                        const AlternatingOptions& options = {}) const {
    return solve(one_view(input), options);
  }

  /// Unless it `takes_kernels`, they are its views.
  [[nodiscard]] AlternatingResult solve(const KernelList& kernels,
                                        const AlternatingOptions& options = {}) const {
    if constexpr (takes_kernels) {
      return detail::alternate(erased(), kernels, {}, options);
    } else {
      Views views;
      for (std::size_t view = 0; view < kernels.size(); ++view) {
        views.add(detail::GraphMatrix::borrow(kernels[view]));
      }
      return solve(views, options);
    }
  }

 private:
  using Blocks = std::tuple<detail::BlockOf<Graph>, Others...>;

  template <std::size_t... At, class... Given>
  static Blocks build_all(std::index_sequence<At...> /*positions*/, const Given&... given) {
    return Blocks{build<std::tuple_element_t<At, Blocks>, At>(given...)...};
  }

  template <class Block, std::size_t Position, class... Given>
  static Block build(const Given&... given) {
    static_assert(std::default_initializable<Block> || ((taker<Given> == Position) || ...),
                  "A block with parameters, such as `Components{clusters}`, must be passed to the "
                  "constructor.");
    return std::make_from_tuple<Block>(
        std::tuple_cat(detail::kept_if < taker<Given> == Position > (given)...));
  }

  static Views one_view(const auto& matrix) {
    Views views;
    views.add(detail::GraphMatrix::borrow(matrix));
    return views;
  }

  /// Each solve works on copies of the blocks.
  [[nodiscard]] std::vector<detail::AnyBlock> erased() const {
    return std::apply(
        [](const auto&... blocks) { return std::vector{detail::erase_block(blocks)...}; }, blocks_);
  }

  Blocks blocks_;
};

}  // namespace gramsmith

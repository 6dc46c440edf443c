#pragma once

#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <variant>

#include <gramsmith/experiments/study/ablation_types.hpp>
#include <gramsmith/experiments/study/study.hpp>

namespace gramsmith {

struct LabelledData {
  /// A graph, which is taken as it is, or kernels, or views.
  std::variant<arma::mat, KernelList, Views> input;
  /// Methods see only the labelled part of a split.
  Labels truth;
  std::string name = "data";
};

struct AblationOptions {
  Protocol protocol{};
  StudyOptions run{};
  /// By default the solver's own.
  std::optional<double> tolerance{};
  std::optional<std::size_t> max_iterations{};
  /// Gives the learners their graph, if the method's result is none, as a precision matrix is not.
  std::function<arma::mat(const arma::mat&)> edges{};
};

/// In place of all subsets: the whole method, all but each term or set, and none.
struct LeaveOneOut {
  template <class Method>
  using Apply = Method;
};

/// Each of these adds a variant: the whole method with other solver policies, or with another block
/// of an `Alternating`.
template <class... Policies>
struct SwapPolicies {
  template <class Method>
  using Apply = typename detail::WithPolicies<Method, Policies...>::Type;
  static std::string name() { return detail::type_names({&typeid(Policies)...}); }
};

template <class Block>
struct SwapGraph {
  template <class Method>
  using Apply = typename Method::template WithBlock<0, Block>;
  static std::string name() { return detail::type_names({&typeid(Block)}); }
};

template <class Block>
struct SwapKernel {
  template <class Method>
  using Apply = typename Method::template WithBlock<1, Block>;
  static std::string name() { return detail::type_names({&typeid(Block)}); }
};

template <class Block>
struct SwapIndicator {
  template <class Method>
  using Apply = typename Method::template WithIndicator<Block>;
  static std::string name() { return detail::type_names({&typeid(Block)}); }
};

/// The whole method without a block, such as `Components`.
template <class Block>
struct DropBlock {
  template <class Method>
  using Apply = typename Method::template Without<Block>;
  static std::string name() { return "without " + detail::type_names({&typeid(Block)}); }
};

namespace detail {
StudyResult run_ablation(const LabelledData& data, const AblationOptions& options,
                         CompiledVariants variants);
}  // namespace detail

/// Runs `Method` with every subset of its terms and sets on the same trials, and reports each one's
/// effect. `Variations` are `LeaveOneOut` and any of the swaps above. `parts` are the arguments of
/// the method's constructor, less those that hold labels, which each split supplies.
template <class Method, class... Variations, class... Parts>
StudyResult ablate(const LabelledData& data, const AblationOptions& options = {},
                   const Parts&... parts) {
  constexpr std::size_t sets = std::tuple_size_v<typename detail::SolverParts<Method>::Sets>;
  constexpr bool one_out = detail::count_of<LeaveOneOut, Variations...> > 0;
  static_assert(
      one_out || sets <= detail::most_sets_for_subsets,
      "More than six sets and terms have too many subsets: use `ablate<Method, LeaveOneOut>`.");
  static_assert(
      detail::count_of<LabelZero, Parts...> + detail::count_of<LabelIndicator, Parts...> == 0,
      "Pass no labels to `ablate`: each split gives the method its own.");
  static_assert(
      (detail::is_taken<Parts, Method, typename Variations::template Apply<Method>...> && ...),
      "`ablate` was passed something that is not among the method's parts.");

  const auto given = std::tuple_cat(detail::terms_of(parts)...);
  detail::CompiledVariants variants = detail::compile_subsets<Method, one_out>(
      given, std::make_index_sequence<sets>(),
      std::make_index_sequence<detail::subset_count(sets, one_out)>());
  (detail::add_swap<Method, Variations>(given, variants), ...);
  return detail::run_ablation(data, options, std::move(variants));
}

}  // namespace gramsmith

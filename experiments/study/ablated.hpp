#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <typeinfo>
#include <vector>

#include <gramsmith/experiments/study/anatomy.hpp>
#include <gramsmith/experiments/study/own_methods.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/label_zero.hpp>
#include <gramsmith/solvers/runtime_alm.hpp>

namespace gramsmith {
struct LeaveOneOut;
}  // namespace gramsmith

// Builds the variants of `ablate` at compile time, and erases their types for the study engine.
namespace gramsmith::detail {

struct Ablation {
  std::string method;
  std::vector<std::string> set_names;
  /// The bit of `LabelZero`, if the method has it.
  SetMask label_bit = 0;
  std::vector<std::pair<SetMask, OwnMethod>> subsets{};
  std::vector<OwnMethod> swaps{};
};

/// As written in a program, without namespaces of ours.
std::string type_names(const std::vector<const std::type_info*>& types);

/// What a study knows and the caller does not: the split's labels, and the number of clusters.
template <class Solver, class Part, class... Given>
auto supplied([[maybe_unused]] const SolveRequest& request) {
  if constexpr (!Anatomy<Solver>::template takes<Part> || count_of<Part, Given...> > 0) {
    return std::tuple<>();
  } else if constexpr (std::same_as<Part, SpectralIndicator>) {
    return std::tuple(Part{request.context.classes});
  } else {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): such a method always gets a split.
    return std::tuple(Part{request.known.value()});
  }
}

template <class Method, class Solver, SetMask Mask, class... Given>
OwnMethod variant_of(std::string name, const std::tuple<Given...>& given) {
  const auto parts = parts_for<Method, Solver, Mask>(given, std::index_sequence_for<Given...>());
  OwnMethod method = erase_method(std::move(name), [parts](const SolveRequest& request) {
    return std::make_from_tuple<Solver>(std::tuple_cat(
        parts, supplied<Solver, LabelZero>(request), supplied<Solver, LabelIndicator>(request),
        supplied<Solver, SpectralIndicator, Given...>(request)));
  });
  method.labels =
      Anatomy<Solver>::template takes<LabelZero> || Anatomy<Solver>::template takes<LabelIndicator>;
  return method;
}

template <class Method, SetMask Mask, std::size_t Position, class... Given>
void add_if_dropped(const std::tuple<Given...>& given, OwnMethod& method) {
  using Set = std::tuple_element_t<Position, typename Anatomy<Method>::Sets>;
  if constexpr (((Mask >> Position) & 1U) == 0 && !std::same_as<Set, LabelZero> &&
                !SolvesKernels<Method>) {
    std::optional<Set> set;
    std::apply([&](auto... part) { (offer(part, set), ...); },
               parts_for<Method, SplittingALM<Frobenius, Set>, (1U << Position)>(
                   given, std::index_sequence_for<Given...>()));
    method.dropped.push_back(
        {std::string(Set::name), [set](const arma::mat& graph, const SolveRequest& request) {
           RuntimeALM projection;
           projection.add(resolve(set, request.context.graph));
           return projection.solve(graph);
         }});
  }
}

template <class Method, SetMask Mask, class Tuple, std::size_t... Positions>
void add_subset(const Tuple& given, Ablation& ablation,
                std::index_sequence<Positions...> /*sets*/) {
  OwnMethod method =
      variant_of<Method, typename Anatomy<Method>::template Subset<Mask>, Mask>("", given);
  (add_if_dropped<Method, Mask, Positions>(given, method), ...);
  ablation.subsets.emplace_back(Mask, std::move(method));
}

template <class Method, bool OneOut, class Tuple, std::size_t... Counts>
void add_subsets(const Tuple& given, Ablation& ablation,
                 std::index_sequence<Counts...> /*subsets*/) {
  constexpr std::size_t sets = std::tuple_size_v<typename Anatomy<Method>::Sets>;
  (add_subset<Method, nth_subset(Counts, sets, OneOut)>(given, ablation,
                                                        std::make_index_sequence<sets>()),
   ...);
}

template <class Method, class Variation, class Tuple>
void add_swap([[maybe_unused]] const Tuple& given, Ablation& ablation) {
  if constexpr (!std::same_as<Variation, LeaveOneOut>) {
    ablation.swaps.push_back(variant_of<Method, typename Variation::template Apply<Method>, ~0U>(
        Variation::name(), given));
  }
}

template <class Part, class Method, class Variation>
constexpr bool swap_takes() {
  if constexpr (std::same_as<Variation, LeaveOneOut>) {
    return false;
  } else {
    return Anatomy<typename Variation::template Apply<Method>>::template takes<Part>;
  }
}

template <class Part, class Method, class... Variations>
inline constexpr bool is_taken =
    (Anatomy<Method>::template takes<Part> || ... || swap_takes<Part, Method, Variations>());

template <class... Sets>
std::vector<std::string> names_of_sets(const std::tuple<Sets...>* /*list*/,
                                       [[maybe_unused]] std::size_t graph_sets) {
  std::vector<std::string> names;
  (names.push_back(concat(names.size() < graph_sets ? "" : "kernel ", Sets::name)), ...);
  return names;
}

}  // namespace gramsmith::detail

#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <typeinfo>
#include <vector>

#include <gramsmith/experiments/study/method_config.hpp>
#include <gramsmith/experiments/study/own_methods.hpp>
#include <gramsmith/experiments/study/solver_parts.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/projections/label_zero.hpp>

// Builds the variants of `ablate` at compile time, and erases their types for the study engine.
namespace gramsmith::detail {

struct CompiledVariants {
  std::string method;
  bool leave_one_out;
  std::vector<AblatedPart> sets;
  std::map<SetMask, Method> subsets;
  bool has_input_graph;
  std::vector<Method> swaps{};
};

template <class Part>
concept DeclaresNoGraph = requires { requires !Part::input_is_graph; };

/// Whether a part, or one inside a solver, a `Sum` or a `Scaled`, takes the input as something
/// other than a graph, such as distances.
template <class Part>
inline constexpr bool reads_no_graph = DeclaresNoGraph<Part>;
template <template <class...> class Whole, class... Parts>
inline constexpr bool reads_no_graph<Whole<Parts...>> =
    (DeclaresNoGraph<Whole<Parts...>> || ... || reads_no_graph<Parts>);

/// As written in a program, without namespaces of ours.
std::string type_names(const std::vector<const std::type_info*>& types);

/// What a study knows and the caller does not: the split's labels, and the number of clusters.
template <class Solver, class Part, class... Given>
auto supplied([[maybe_unused]] const MethodCall& call) {
  if constexpr (!SolverParts<Solver>::template takes<Part> || count_of<Part, Given...> > 0) {
    return std::tuple<>();
  } else if constexpr (std::derived_from<Part, Components>) {
    return std::tuple(Part{call.settings.clusters.value_or(0)});
  } else {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): such a method always gets a split.
    return std::tuple(Part{call.input.known.value()});
  }
}

template <class Part>
concept SetOrTerm = ConstraintSet<Part> || Term<Part>;

/// An `Alternating` keeps its terms and sets to itself, so those that it was given stand for them.
template <class... Parts>
void inspect_parts(const std::tuple<Parts...>& parts, Method& method) {
  RuntimeALM solver;
  const auto add = [&]<class Part>([[maybe_unused]] const Part& part) {
    if constexpr (SetOrTerm<Part>) {
      solver.add(part);
    }
  };
  std::apply([&](const auto&... part) { (add(part), ...); }, parts);
  if (method.outline && method.outline->directed) {
    solver.add(Directed{});
  }
  method.inspect = [solver](const MethodCall& /*call*/, const InputMatrix& input,
                            const ProblemVisitor& see) { see(solver.bind(input)); };
}

template <class Whole, SetMask Mask,
          class Solver = typename SolverParts<Whole>::template Subset<Mask>, class... Given>
Method variant_of(const std::tuple<Given...>& given) {
  const auto parts = parts_for<Whole, Solver, Mask>(given, std::index_sequence_for<Given...>());
  Method method = method_made_by([parts](const MethodCall& call) {
    return std::make_from_tuple<Solver>(std::tuple_cat(
        parts, supplied<Solver, LabelZero>(call), supplied<Solver, LabelIndicator>(call),
        supplied<Solver, SpectralIndicator, Given...>(call),
        supplied<Solver, Components, Given...>(call),
        supplied<Solver, BlockDiagonal, Given...>(call)));
  });
  method.needs.labels = SolverParts<Solver>::template takes<LabelZero> ||
                        SolverParts<Solver>::template takes<LabelIndicator>;
  if constexpr (Alternates<Solver>) {
    inspect_parts(parts, method);
  }
  return method;
}

template <class Whole, std::size_t Position, class... Given>
AblatedPart set_at([[maybe_unused]] const std::tuple<Given...>& given) {
  using Set = std::tuple_element_t<Position, typename SolverParts<Whole>::Sets>;
  AblatedPart ablated{
      concat(Position < SolverParts<Whole>::graph_sets ? "" : "kernel ", name_of_part<Set>()),
      {},
      Term<Set>};
  ablated.part.needs.labels = std::same_as<Set, LabelZero>;
  if constexpr (!Term<Set> && !std::same_as<Set, LabelZero> && !SolvesKernels<Whole>) {
    std::optional<Set> set;
    std::apply([&](auto... part) { (offer(part, set), ...); },
               parts_for<Whole, SplittingALM<Frobenius, Set>, (1U << Position)>(
                   given, std::index_sequence_for<Given...>()));
    ablated.part.outline = [](Problem& problem) { problem.sets.push_back(outline_set<Set>()); };
    ablated.part.add = [set](const PartContext& context, RuntimeALM& solver) {
      solver.add(resolve(set, context.input.graph));
    };
  }
  return ablated;
}

/// A subset that has lost all terms is never run, so it is not compiled.
template <class Whole, SetMask Mask, class Tuple>
Method subset_of([[maybe_unused]] const Tuple& given) {
  constexpr SetMask terms = (1U << SolverParts<Whole>::terms) - 1;
  if constexpr (terms != 0 && (Mask & terms) == 0) {
    return {};
  } else {
    return variant_of<Whole, Mask>(given);
  }
}

template <class Whole, bool OneOut, class Tuple, std::size_t... Sets, std::size_t... Subsets>
CompiledVariants compile_subsets(const Tuple& given, std::index_sequence<Sets...> /*sets*/,
                                 std::index_sequence<Subsets...> /*subsets*/) {
  constexpr std::array masks{nth_subset(Subsets, sizeof...(Sets), OneOut)...};
  return {type_names({&typeid(Whole)}),
          OneOut,
          {set_at<Whole, Sets>(given)...},
          {std::pair(masks[Subsets], subset_of<Whole, masks[Subsets]>(given))...},
          !reads_no_graph<Whole>};
}

/// A variation without a name is no swap.
template <class Whole, class Variation, class Tuple>
void add_swap([[maybe_unused]] const Tuple& given, CompiledVariants& variants) {
  using Solver [[maybe_unused]] = typename Variation::template Apply<Whole>;
  if constexpr (requires { Variation::name(); }) {
    variants.swaps.emplace_back(variant_of<Whole, ~0U, Solver>(given)).name = Variation::name();
  }
}

template <class Part, class... Solvers>
inline constexpr bool is_taken = (SolverParts<Solvers>::template takes<Part> || ...);
template <class... Terms, class... Solvers>
inline constexpr bool is_taken<Sum<Terms...>, Solvers...> = (is_taken<Terms, Solvers...> && ...);

}  // namespace gramsmith::detail

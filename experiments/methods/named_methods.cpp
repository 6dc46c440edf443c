#include <algorithm>
#include <array>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/gramsmith.hpp>
#include <gramsmith/solvers/alternation/solver_blocks.hpp>

namespace gramsmith::detail {
namespace {

/// SMKL's step for the graph, in sets that are chosen at run time.
struct ChosenGraphBlock : GraphBlockCore {
  ChosenGraphBlock(double gamma, RuntimeALM sets)
      : GraphBlockCore(gamma,
                       [sets = std::move(sets)](const SelfExpression& objective,
                                                const arma::mat& kernel, const Options& options) {
                         RuntimeALM solver = sets;
                         solver.add(objective);
                         return solver.solve(kernel, options);
                       }) {}
};

struct AliasCall : MethodCall {
  template <class Alias, class... Sets>
  [[nodiscard]] Learned solve(const Sets&... sets) const {
    return settings.algorithm == SolverPath::paper ? run(PaperAlgorithm<Alias>{sets...})
                                                   : run(Alias{sets...});
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): resolve_method and prepare_graph fill these
  // in.
  [[nodiscard]] TraceNormBall ball() const { return TraceNormBall{settings.trace_norm.value()}; }
  [[nodiscard]] LabelZero labels() const { return LabelZero{input.known.value()}; }
  [[nodiscard]] NonnegativeFactor factor() const {
    return NonnegativeFactor{settings.rank.value()};
  }
  [[nodiscard]] Trace trace() const {
    return Trace{static_cast<double>(settings.clusters.value())};
  }

  template <class Alias>
  [[nodiscard]] Learned alternate() const {
    return alternate_with<Alias>(SelfExpression{settings.gamma.value()});
  }

  /// The same with more sets for the graph.
  template <class Kernel>
  [[nodiscard]] Learned alternate_within(RuntimeALM sets) const {
    return alternate_with<Alternating<ChosenGraphBlock, Kernel, SpectralIndicator>>(
        ChosenGraphBlock(settings.gamma.value(), std::move(sets)));
  }

  /// With known labels, the semi-supervised form of the method.
  template <class Alias, class GraphPart>
  [[nodiscard]] Learned alternate_with(const GraphPart& objective) const {
    const Consensus consensus{settings.beta.value()};
    if (input.known) {
      using Semi = typename Alias::template WithIndicator<LabelIndicator>;
      return run(Semi{objective, consensus, LabelIndicator{*input.known, settings.alpha.value()}});
    }
    const SpectralIndicator indicator{settings.clusters.value(),
                                      {settings.alpha.value(), settings.adapt_alpha}};
    return run(Alias{objective, consensus, indicator});
  }
  // NOLINTEND(bugprone-unchecked-optional-access)
};

struct NamedMethod {
  std::string_view name;
  Needs needs;
  Learned (*solve)(const AliasCall&);
  /// For a SplittingALM.
  Problem (*outline)() = nullptr;
  /// For any other.
  std::string_view description{};
  /// For one that alternates and can take more sets.
  Learned (AliasCall::*solve_within)(RuntimeALM) const = nullptr;
  MethodTraits traits{};
};

/// `Parts` are the members of `AliasCall` that give the alias its parameters.
template <class Alias, auto... Parts>
constexpr NamedMethod alias(std::string_view name, Needs needs = {}, MethodTraits traits = {}) {
  return {name,
          needs,
          [](const AliasCall& call) { return call.solve<Alias>((call.*Parts)()...); },
          SolverAccess::outline<Alias>,
          {},
          nullptr,
          traits};
}

template <class Alias>
constexpr NamedMethod alternating(std::string_view name, std::string_view description,
                                  Learned (AliasCall::*within)(RuntimeALM) const,
                                  MethodTraits traits = {}) {
  return {name,    {.kernels = true}, [](const AliasCall& call) { return call.alternate<Alias>(); },
          nullptr, description,       within,
          traits};
}

constexpr std::array named_methods{
    alias<NLK, &AliasCall::ball>("nlk", {.radius = true}, {.normalizes = true}),
    alias<NLKSemi, &AliasCall::ball, &AliasCall::labels>(
        "nlk-semi", {.radius = true, .labels = true},
        {.normalizes = true, .without_labels = "nlk"}),
    alias<NLKFactor, &AliasCall::ball, &AliasCall::factor>(
        "nlk-factor", {.radius = true, .width = true}, {.normalizes = true}),
    alias<BBS>("bbs"),
    alias<KLBistochastic>("kl-bistochastic"),
    alias<SemidefiniteSpectral>("semidefinite-spectral"),
    alias<PengWei, &AliasCall::trace>("peng-wei", {.k = true}),
    alias<NearestCorrelation>("nearest-correlation", {}, {.takes_correlations = true}),
    alternating<SMKL>("smkl", "a graph and a consensus of several kernels",
                      &AliasCall::alternate_within<ConsensusKernel<PSD>>),
    // The published steps need not converge, so where they start is part of the method.
    alternating<SMKLClipped>("smkl-clipped", "the same by the published steps", nullptr,
                             {.without_labels = "none"}),
    alternating<SMKLEqualWeights>("smkl-equal-weights", "the same with fixed, equal weights",
                                  &AliasCall::alternate_within<EqualWeightKernel>),
    NamedMethod{"none",
                {},
                [](const AliasCall& /*call*/) { return Learned{}; },
                nullptr,
                "the input's graph as it is",
                nullptr,
                {.forges = false}},
};

/// Refuses an unknown name. It is not for a formula's.
const NamedMethod& method_named(const std::string& name) {
  index_of_name(name, method_names(), "method");
  return *std::ranges::find(named_methods, name, &NamedMethod::name);
}

/// The method's terms and sets, in its order, but for the sets that a listed one replaces. Those
/// that are not `special` are the catalogue's.
std::vector<ChosenPart> parts_beside(const std::vector<ChosenPart>& listed, const Problem& own,
                                     const std::vector<ChosenPart>& special = {}) {
  std::vector<ChosenPart> parts;
  const auto add = [&](const std::string& name) {
    const auto found = std::ranges::find(special, name, name_of);
    parts.push_back(found != special.end() ? *found : default_part(name));
  };
  for (const AnyTerm& term : own.objective.terms) {
    add(term.name);
  }
  for (const AnySet& set : own.sets) {
    if (std::ranges::count(listed, set.name, name_of) == 0) {
      add(set.name);
    }
  }
  return parts;
}

std::vector<ChosenPart> joined_parts(const Problem& own, std::vector<ChosenPart> listed) {
  std::vector<ChosenPart> parts = parts_beside(listed, own);
  std::ranges::move(listed, std::back_inserter(parts));
  return parts;
}

bool is_left_out(std::string_view name, const Settings& settings) {
  return std::ranges::count(settings.left_out, name) > 0;
}

/// Turns the method of the graph's parts into one that alternates them with the formula's blocks.
void add_blocks(const Formula& formula, std::vector<ChosenPart> parts, const Settings& settings,
                Method& method) {
  std::vector<ChosenBlock> blocks = formula.blocks;
  std::erase_if(blocks,
                [&](const ChosenBlock& block) { return is_left_out(block.name, settings); });
  for (const ChosenBlock& block : blocks) {
    std::ranges::copy(block.weights, std::back_inserter(method.weights));
  }
  method.needs.k = method.needs.rounds = true;
  method.solve = [parts = std::move(parts), blocks](const MethodCall& call) {
    std::vector erased{erase_block(SolvedGraph(AnySolver(solver_of(parts, call))))};
    for (const ChosenBlock& block : blocks) {
      erased.push_back(block.make(call));
    }
    return alternate(erased, {}, call.input.all_views(),
                     alternating_options(call.options, call.settings.seed, call.start));
  };
}

Method method_of_formula(const Formula& formula, std::vector<ChosenPart> listed,
                         const Settings& settings) {
  std::vector<ChosenPart> parts = parts_of_formula(formula, listed);
  std::erase_if(parts,
                [&](const ChosenPart& part) { return is_left_out(name_of(part), settings); });
  std::ranges::move(listed, std::back_inserter(parts));
  if (formula.outline().directed) {
    parts.push_back(default_part(Directed::name));
  }
  Method method = combine(parts, settings);
  if (!formula.blocks.empty()) {
    add_blocks(formula, std::move(parts), settings, method);
  }
  method.takes = formula.takes;
  method.edges = formula.edges;
  return method;
}

std::string describe_formula(const Formula& formula) {
  const auto with_weights = [](std::string text, const std::vector<NamedWeight>& weights) {
    for (const NamedWeight& weight : weights) {
      text += concat('[', weight.name, ']');
    }
    return text;
  };
  Texts terms;
  Texts others(formula.outline().directed ? 1 : 0, std::string(Directed::name));
  for (const ChosenPart& part : parts_of_formula(formula, {})) {
    (is_term(part) ? terms : others).push_back(with_weights(name_of(part), part.weights));
  }
  Texts blocks;
  for (const ChosenBlock& block : formula.blocks) {
    blocks.push_back(with_weights(std::string(block.name), block.weights));
  }
  return concat(boost::algorithm::join(terms, " + "), others.empty() ? "" : " with ",
                boost::algorithm::join(others, ", "), blocks.empty() ? "" : "; in turn with ",
                boost::algorithm::join(blocks, ", "));
}

Method alternating_within(const NamedMethod& named, std::vector<ChosenPart> listed,
                          const Settings& settings) {
  if (named.solve_within == nullptr) {
    reject(settings.method_option(), " clips a closed form, so it takes no ",
           OptionName{"constraints"}, "; smkl does");
  }
  std::vector<ChosenPart> parts =
      joined_parts(SolverAccess::outline<SplittingALM<Sum<>, Nonnegative>>(), std::move(listed));
  const Method combined = combine(parts, settings);
  if (combined.outline && combined.outline->directed) {
    reject(settings.method_option(), " needs a symmetric graph");
  }
  Needs needs = combined.needs;
  if (needs.radius) {
    reject("beside ", settings.method_option(),
           ", trace-norm needs its radius, as in trace-norm=3");
  }
  needs.kernels = true;
  return {.needs = needs,
          .solve =
              [&named, all = std::move(parts)](const MethodCall& call) {
                return (AliasCall{call}.*named.solve_within)(solver_of(all, call));
              },
          .inspect = combined.inspect};
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names(named_methods.size());
  std::ranges::transform(named_methods, names.begin(), &NamedMethod::name);
  // "none" stays last.
  for (const Formula& formula : formulas()) {
    names.emplace(names.end() - 1, formula.name);
  }
  return names;
}

std::vector<ChosenPart> parts_of_formula(const Formula& formula,
                                         const std::vector<ChosenPart>& listed) {
  return parts_beside(listed, formula.outline(), formula.parts);
}

MethodTraits method_traits(const std::string& name) {
  if (const Formula* formula = formula_named(name)) {
    return formula->traits;
  }
  const auto* found = std::ranges::find(named_methods, name, &NamedMethod::name);
  return found == named_methods.end() ? MethodTraits{} : found->traits;
}

std::string describe_method(const std::string& name) {
  if (const Formula* formula = formula_named(name)) {
    return describe_formula(*formula);
  }
  const NamedMethod& method = method_named(name);
  if (method.outline == nullptr) {
    return std::string(method.description);
  }
  const Problem problem = method.outline();
  return concat(problem.objective.name(), " with ", problem.names(problem.all()));
}

Method chosen_method(const Settings& settings, std::vector<ChosenPart> listed) {
  if (!settings.has_named_method()) {
    return combine(listed, settings);
  }
  if (const Formula* formula = formula_named(settings.method)) {
    return method_of_formula(*formula, std::move(listed), settings);
  }
  const NamedMethod& named = method_named(settings.method);
  if (!listed.empty()) {
    return named.outline != nullptr
               ? combine(joined_parts(named.outline(), std::move(listed)), settings)
               : alternating_within(named, std::move(listed), settings);
  }
  Method method{named.needs};
  if (named.outline != nullptr) {
    method.outline.emplace(named.outline()).replan(settings.algorithm == SolverPath::fused);
  }
  method.solve = [&named](const MethodCall& call) { return named.solve({call}); };
  return method;
}

}  // namespace gramsmith::detail

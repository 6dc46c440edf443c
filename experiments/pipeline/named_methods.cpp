#include <algorithm>
#include <array>

#include <gramsmith/experiments/pipeline/named_methods.hpp>
#include <gramsmith/gramsmith.hpp>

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

const NamedMethod& method_named(const std::string& name) {
  return named_methods.at(index_of_name(name, method_names(), "method"));
}

/// A set or an objective of the catalogue, as if it were listed without a value.
ChosenPart default_part(std::string_view name) {
  return catalogue_part(catalogue_item(name), false, [](const PartContext& context) {
    return std::make_unique<Parameters>(context, false);
  });
}

/// The method's objective and sets, in its order, and then the other listed sets.
std::vector<ChosenPart> joined_parts(const Problem& own, std::vector<ChosenPart> listed) {
  std::vector<ChosenPart> parts;
  for (const AnyTerm& term : own.objective.terms) {
    parts.push_back(default_part(term.name));
  }
  for (const AnySet& set : own.sets) {
    if (std::ranges::count(listed, set.name, name_of) == 0) {
      parts.push_back(default_part(set.name));
    }
  }
  std::ranges::move(listed, std::back_inserter(parts));
  return parts;
}

Method alternating_within(const NamedMethod& named, std::vector<ChosenPart> listed,
                          const Settings& settings) {
  if (named.solve_within == nullptr) {
    reject(settings.method_option(), " clips a closed form, so it takes no ",
           OptionName{"constraints"}, "; smkl does");
  }
  std::vector<ChosenPart> parts =
      joined_parts(SolverAccess::outline<SplittingALM<Sum<>, Nonnegative>>(), std::move(listed));
  Needs needs = combine(parts, settings).needs;
  if (needs.radius) {
    reject("beside ", settings.method_option(),
           ", trace-norm needs its radius, as in trace-norm=3");
  }
  needs.kernels = true;
  return {needs, std::nullopt, [&named, all = std::move(parts)](const MethodCall& call) {
            return (AliasCall{call}.*named.solve_within)(solver_of(all, call));
          }};
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names(named_methods.size());
  std::ranges::transform(named_methods, names.begin(), &NamedMethod::name);
  return names;
}

MethodTraits method_traits(const std::string& name) {
  const auto* found = std::ranges::find(named_methods, name, &NamedMethod::name);
  return found == named_methods.end() ? MethodTraits{} : found->traits;
}

std::string describe_method(const std::string& name) {
  const NamedMethod& method = method_named(name);
  if (method.outline == nullptr) {
    return std::string(method.description);
  }
  const Problem problem = method.outline();
  return concat(problem.objective.name(), " with ", problem.names(problem.all()));
}

Method chosen_method(const Settings& settings, std::vector<ChosenPart> listed) {
  if (!settings.has_named_method()) {
    return combine(std::move(listed), settings);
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

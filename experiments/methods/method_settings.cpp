// Fills in a method's defaults, and refuses the options that do not apply to it.
#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/methods/smkl.hpp>
#include <gramsmith/solvers/nonnegative_factor/translation.hpp>

namespace gramsmith::detail {
namespace {

std::map<std::string, double> given_weights(const Settings& settings) {
  using boost::algorithm::trim_copy;
  const OptionName flag{"param"};
  std::map<std::string, double> weights;
  for (const std::string& text : settings.param) {
    const std::size_t equals = text.find('=');
    const std::string name = lower_case(trim_copy(text.substr(0, equals)));
    const auto value = equals == std::string::npos
                           ? std::nullopt
                           : parse_number(trim_copy(text.substr(equals + 1)));
    if (!value || name.empty()) {
      reject(flag, ": write a name and a number, as in lambda=0.1, and not ", excerpt(text));
    }
    if (!std::isfinite(*value) || *value < 0.0) {
      reject(flag, ": ", name, " must be a finite number of zero or more, but is ", *value);
    }
    if (!weights.emplace(name, *value).second) {
      reject(flag, ": ", name, " is given twice");
    }
  }
  return weights;
}

void resolve_weights(Settings& settings, const Method& method) {
  settings.weights = given_weights(settings);
  Texts names;
  for (const NamedWeight& weight : method.weights) {
    names.push_back(weight.name);
    if (weight.by_default == nullptr && !settings.weights.contains(weight.name)) {
      reject("the weight ", weight.name, " of ", OptionName{"objective"}, " needs a number from ",
             OptionName{"param"});
    }
  }
  for (const auto& [name, value] : settings.weights) {
    if (std::ranges::count(names, name) == 0 && settings.left_out.empty()) {
      reject(OptionName{"param"}, ": ", settings.method_option(), " has no parameter ",
             excerpt(name), names.empty() ? "" : "; it has ", boost::algorithm::join(names, ", "));
    }
  }
}

/// Refuses the options that make sense only for a graph.
void resolve_point_matrix(const Settings& settings, const Needs& needs) {
  const bool distances = settings.takes == InputForm::distances;
  const Message takes(settings.method_option(), " learns from ",
                      settings.takes == InputForm::covariance ? "a " : "",
                      name_of_matrix(settings.takes), ", so ");
  if (settings.neighbors || settings.bandwidth) {
    reject(takes, OptionName{"neighbors"}, " and ", OptionName{"bandwidth"}, " do not apply; see ",
           OptionName{"param"});
  }
  if (distances && settings.normalize == Normalization::symmetric) {
    reject(takes, OptionName{"normalize"}, " does not apply");
  }
  if (needs.radius && !settings.trace_norm) {
    reject(takes, "trace-norm needs its radius, as in trace-norm=3");
  }
}

void resolve_list(const Settings& settings, const Needs& needs) {
  if (settings.normalize == Normalization::symmetric) {
    reject(settings.method_option(), " scales each row itself, so ", OptionName{"normalize"},
           " does not apply");
  }
  if (needs.radius && !settings.trace_norm) {
    reject("beside ", settings.method_option(),
           ", trace-norm needs its radius, as in trace-norm=3");
  }
}

void require_size(const std::optional<double>& value, const OptionName& option) {
  if (value && (!std::isfinite(*value) || *value < 0.0)) {
    reject(option, ": the radius must be a finite number of zero or more, but is ", *value);
  }
}

void resolve_radius(Settings& settings, const Method& method) {
  const bool has_radius = method.needs.radius;
  require_size(settings.trace_norm, {"trace-norm"});
  require_size(settings.trace_fraction, {"trace-fraction"});
  const bool given = settings.trace_norm || settings.trace_fraction;
  if (given && !has_radius) {
    reject(settings.method_option(), " has no radius for ", OptionName{"trace-norm"}, " or ",
           OptionName{"trace-fraction"}, " to set",
           settings.constraints.empty() ? "" : "; they need a trace-norm without a number");
  }
  if (has_radius && !given) {
    const RadiusRule without_k = method.needs.width ? RadiusRule::rank : RadiusRule::spectrum;
    settings.radius_rule = settings.clusters ? RadiusRule::clusters : without_k;
  }
  // The largest eigenvalue of a normalised graph is 1.
  if (settings.radius_rule == RadiusRule::clusters &&
      settings.normalize == Normalization::symmetric) {
    settings.trace_norm = static_cast<double>(settings.clusters.value_or(0));
  }
}

/// A similarity that is given only to be forged is taken as it is, except by NLK, which is defined
/// on the normalised one. Elsewhere all methods get one graph, so that they can be compared.
bool normalizes_by_default(const Settings& settings, const Needs& needs) {
  if (is_list(settings.takes) || settings.takes == InputForm::gram) {
    return settings.takes == InputForm::gram;
  }
  if (is_point_matrix(settings.takes)) {
    return !settings.returns_graph() && settings.traits().normalizes;
  }
  if (settings.command == Command::forge ||
      (settings.returns_graph() && settings.kind == DataKind::similarity)) {
    return settings.traits().normalizes;
  }
  return !needs.kernels;
}

void resolve_smkl(Settings& settings) {
  if (settings.max_clusters) {
    reject(OptionName{"k", "auto"}, " counts the clusters of a graph, and ",
           settings.method_option(), " starts from kernels; count them without it");
  }
  if (settings.algorithm == SolverPath::paper || settings.normalize == Normalization::symmetric) {
    reject(OptionName{"algorithm"}, " and ", OptionName{"normalize"}, " do not apply to ",
           settings.method_option(), "; its published steps are ",
           OptionName{"method", "smkl-clipped"});
  }
  if (settings.clusters.has_value() == settings.labels.has_value()) {
    reject(settings.method_option(), " needs either ", OptionName{"k"}, " or ",
           OptionName{"labels"}, ", and not both");
  }
  if (settings.adapt_alpha && settings.labels) {
    reject(OptionName{"adapt-alpha"}, " needs ", OptionName{"k"}, ", not ", OptionName{"labels"});
  }
  settings.alpha = settings.alpha.value_or(default_alpha);
  settings.beta = settings.beta.value_or(Consensus{}.beta);
  settings.gamma = settings.gamma.value_or(SelfExpression{}.gamma());
  (settings.adapt_alpha ? require_positive : require_not_negative)(
      *settings.alpha, settings.spell(OptionName{"alpha"}));
  require_positive(*settings.beta, settings.spell(OptionName{"beta"}));
  require_positive(*settings.gamma, settings.spell(OptionName{"gamma"}));
}

/// Without what the listed sets add.
Needs needs_of_named_method(const Settings& settings, const Needs& all) {
  if (settings.constraints.empty()) {
    return all;
  }
  return settings.has_named_method() ? chosen_method(settings, {}).needs : Needs{};
}

void check_needs(const Settings& settings, const Needs& needs) {
  const Needs own = needs_of_named_method(settings, needs);
  if (needs.labels && !settings.labels) {
    reject(own.labels ? settings.method_option() : Message("label-zero"), " needs ",
           OptionName{"labels"});
  }
  if (settings.labels && !needs.labels && settings.command != Command::classify &&
      (!needs.kernels || settings.command == Command::cluster)) {
    reject(settings.method_option(), " uses no ", OptionName{"labels"},
           " here; nlk-semi and label-zero do, and ", OptionName{"truth"}, " scores clusters");
  }
  if (settings.rank && !needs.width && settings.left_out.empty()) {
    reject(settings.method_option(), " has no factor for ", OptionName{"rank"}, " to set; ",
           OptionName{"method", "nlk-factor"},
           " has, as does a nonnegative-factor without a number");
  }
  if (needs.kernels) {
    return;
  }
  if (settings.alpha || settings.beta || settings.gamma || settings.adapt_alpha) {
    reject(OptionName{"alpha"}, ", ", OptionName{"beta"}, ", ", OptionName{"gamma"}, " and ",
           OptionName{"adapt-alpha"}, " need ", OptionName{"method", "smkl"},
           " or one of its variants; other methods take their weights from ", OptionName{"param"});
  }
  if (needs.k && !settings.clusters && settings.command != Command::classify) {
    reject(settings.method_option(),
           own.k ? Message(" needs ", OptionName{"k"})
                 : Message(": a trace, fantope or rank needs a number, as in ",
                           OptionName{"constraints", "trace=3"}, ", or ", OptionName{"k"},
                           " where there is one"));
  }
  if (settings.command == Command::forge && settings.clusters && !needs.k && !needs.width) {
    reject("forge takes ", OptionName{"k"},
           " for a method that alternates, for nlk-factor and for a trace, fantope or rank without "
           "a number, as "
           "peng-wei has; NLK's "
           "rank follows ",
           OptionName{"trace-norm"});
  }
}

template <class Defaults>
void resolve_limits(Settings& settings, const Defaults& defaults) {
  Options& solver = settings.solver;
  settings.tolerance = solver.tolerance = settings.tolerance.value_or(defaults.tolerance);
  settings.max_iterations = solver.max_iterations =
      settings.max_iterations.value_or(defaults.max_iterations);
  solver.time_limit = settings.time_limit.value_or(defaults.time_limit);
}

void resolve_storage(Settings& settings, const Method& method) {
  settings.solver.precision = settings.precision;
  settings.solver.storage = settings.storage;
  if (settings.precision == Precision::full && method.needs.kernels) {
    reject(OptionName{"precision"}, " does not apply to ", settings.method_option());
  }
  if (method.outline) {
    method.outline->require_directed_parts();
  }
  if (method.needs.rounds && settings.storage != Storage::automatic) {
    reject(OptionName{"storage"}, " does not apply to ", settings.method_option());
  }
  if (method.outline && method.outline->plan.on_factor) {
    require_factor_parts(*method.outline);
  }
  if (settings.storage == Storage::factored &&
      (!method.outline || !may_factor(*method.outline, settings.solver))) {
    reject(OptionName{"storage", "factored"}, " does not apply to ", settings.method_option(),
           ": it needs ", OptionName{"algorithm", "fused"},
           ", the Frobenius objective, and convex spectral and entrywise sets that imply PSD, with "
           "at most constant row sums beside them; with nonnegative, norm1 may be added");
  }
}

}  // namespace

std::optional<std::string> choose_default_method(Settings& settings) {
  if (!settings.method.empty() || !settings.constraints.empty() || settings.objective) {
    return std::nullopt;
  }
  const auto first_given = [&](ForDefaultMethod meaning) {
    return std::ranges::find(settings.given, meaning, [](const std::string& name) {
      return option_named(name).details.for_default_method;
    });
  };
  if (first_given(ForDefaultMethod::asks_for_factor) != settings.given.end()) {
    settings.method = "nlk-factor";
    return std::nullopt;
  }
  settings.automatic =
      (settings.command == Command::cluster || settings.command == Command::classify) &&
      first_given(ForDefaultMethod::asks_for_nlk) == settings.given.end();
  settings.method = settings.automatic ? "none" : "nlk";
  const auto idle = first_given(ForDefaultMethod::has_no_effect);
  if (!settings.automatic || idle == settings.given.end()) {
    return std::nullopt;
  }
  return settings.spell("the default solves nothing, so ", OptionName{*idle},
                        " needs a method, as in ", OptionName{"method", "nlk"});
}

void resolve_method(Settings& settings, const Method& method) {
  const Needs& needs = method.needs;
  if (!settings.has_named_method()) {
    settings.method = sets_alone;
    settings.objective = settings.objective.value_or(std::string(Frobenius::name));
  }
  check_needs(settings, needs);
  resolve_weights(settings, method);
  settings.takes = method.takes;
  settings.edges = method.edges;
  settings.directed = method.outline && method.outline->directed;
  settings.on_list =
      method.outline && method.outline->plan.on_list && settings.storage == Storage::automatic;
  if (is_list(method.takes)) {
    resolve_list(settings, needs);
  }
  if (is_point_matrix(method.takes)) {
    resolve_point_matrix(settings, needs);
  }
  if (settings.factor && (!method.has_factor() || needs.rounds)) {
    reject(OptionName{"factor"}, " needs a graph that is kept PSD, and that of ",
           settings.method_option(), " is not");
  }
  settings.normalize = settings.normalize.value_or(
      normalizes_by_default(settings, needs) ? Normalization::symmetric : Normalization::none);
  resolve_radius(settings, method);
  resolve_storage(settings, method);
  if (needs.kernels) {
    resolve_smkl(settings);
  }
  if (needs.kernels || needs.rounds) {
    resolve_limits(settings, AlternatingOptions{});
  } else {
    const bool is_rough =
        method.outline && method.outline->plan.on_factor && !settings.returns_graph();
    resolve_limits(settings, is_rough ? Options{.tolerance = learner_factor_tolerance} : Options{});
  }
  check_options(settings.solver);
}

void resolve_counts(Settings& settings, const Method& method, std::optional<arma::uword> classes,
                    arma::uword points) {
  if (method.needs.k && !settings.clusters) {
    settings.clusters = classes;
  }
  if (!method.needs.width || settings.rank) {
    return;
  }
  std::optional<arma::uword> groups = settings.clusters ? settings.clusters : classes;
  if (!groups && settings.trace_norm && settings.normalize == Normalization::symmetric) {
    groups = static_cast<arma::uword>(
        std::clamp(std::ceil(*settings.trace_norm), 1.0, static_cast<double>(points)));
  }
  settings.rank =
      std::min(groups ? factor_rank_per_cluster * *groups : default_factor_rank, points);
}

}  // namespace gramsmith::detail

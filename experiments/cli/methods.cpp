#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/bbs.hpp>
#include <gramsmith/learners/nlk.hpp>
#include <gramsmith/learners/preprocessing.hpp>
#include <gramsmith/learners/smkl.hpp>

namespace gramsmith::detail {
namespace {

struct Job {
  const Input& input;
  const Settings& settings;
  const Options& options;

  template <class Method, class... Sets>
  [[nodiscard]] Learned solve(const Sets&... sets) const {
    return settings.algorithm == "paper"
               ? PaperAlgorithm<Method>{sets...}.solve(input.graph, options)
               : Method{sets...}.solve(input.graph, options);
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): resolve_method and run_method fill these in.
  [[nodiscard]] TraceNormBall ball() const { return TraceNormBall{settings.trace_norm.value()}; }
  [[nodiscard]] LabelZero labels() const { return LabelZero{input.known.value()}; }

  /// With known labels, the semi-supervised form of the method.
  template <class Method>
  [[nodiscard]] Learned alternate() const {
    const SelfExpression objective{settings.gamma.value()};
    const Consensus consensus{settings.beta.value()};
    const AlternatingOptions limits{
        options.tolerance, options.max_iterations, options.time_limit,
        [this](const Round& round) {
          return options.observer({.iteration = round.iteration,
                                   .seconds = round.seconds,
                                   .error_estimate = round.error_estimate});
        },
        settings.seed};
    if (input.known) {
      using Semi = typename Method::template WithIndicator<LabelIndicator>;
      return Semi{objective, consensus, LabelIndicator{*input.known, settings.alpha.value()}}.solve(
          input.kernels, limits);
    }
    const SpectralIndicator indicator{settings.clusters.value(),
                                      {settings.alpha.value(), settings.adapt_alpha}};
    return Method{objective, consensus, indicator}.solve(input.kernels, limits);
  }
  // NOLINTEND(bugprone-unchecked-optional-access)
};

enum class Family : unsigned char { plain, radius, kernels };

struct Method {
  std::string_view name;
  Family family;
  bool needs_labels;
  Learned (*solve)(const Job&);
};

constexpr std::array methods{
    Method{"nlk", Family::radius, false, [](const Job& job) { return job.solve<NLK>(job.ball()); }},
    Method{"nlk-semi", Family::radius, true,
           [](const Job& job) { return job.solve<NLKSemi>(job.ball(), job.labels()); }},
    Method{"bbs", Family::plain, false, [](const Job& job) { return job.solve<BBS>(); }},
    Method{"smkl", Family::kernels, false, [](const Job& job) { return job.alternate<SMKL>(); }},
    Method{"smkl-clipped", Family::kernels, false,
           [](const Job& job) { return job.alternate<SMKLClipped>(); }},
    Method{"none", Family::plain, false, [](const Job& /*job*/) { return Learned{}; }},
};

const Method& method_of(const Settings& settings) {
  return *std::ranges::find(methods, settings.method, &Method::name);
}

void require_size(const std::optional<double>& value, std::string_view flag) {
  if (value && (!std::isfinite(*value) || *value < 0.0)) {
    reject(flag, ": the radius must be a finite number of zero or more, but is ", *value);
  }
}

void resolve_radius(Settings& settings, bool has_radius) {
  require_size(settings.trace_norm, "--trace-norm");
  require_size(settings.trace_fraction, "--trace-fraction");
  const bool given = settings.trace_norm || settings.trace_fraction;
  if (given && !has_radius) {
    reject("--method ", settings.method,
           " has no radius for --trace-norm or --trace-fraction to set");
  }
  if (has_radius && !given) {
    if (settings.clusters) {
      settings.trace_norm = static_cast<double>(*settings.clusters);
    } else {
      settings.trace_fraction = 0.5;
    }
  }
}

void resolve_smkl(Settings& settings) {
  if (settings.algorithm == "paper" || settings.normalize == "symmetric") {
    reject("--algorithm and --normalize do not apply to --method ", settings.method,
           "; its published steps are --method smkl-clipped");
  }
  if (settings.clusters.has_value() == settings.labels.has_value()) {
    reject("--method ", settings.method, " needs either -k or --labels, and not both");
  }
  if (settings.adapt_alpha && settings.labels) {
    reject("--adapt-alpha needs -k, not --labels");
  }
  settings.alpha = settings.alpha.value_or(default_alpha);
  settings.beta = settings.beta.value_or(Consensus{}.beta);
  settings.gamma = settings.gamma.value_or(SelfExpression{}.gamma());
  (settings.adapt_alpha ? require_positive : require_not_negative)(*settings.alpha, "--alpha");
  require_positive(*settings.beta, "--beta");
  require_positive(*settings.gamma, "--gamma");
}

template <class Defaults>
void resolve_limits(Settings& settings, const Defaults& defaults) {
  settings.solver.tolerance = settings.tolerance.value_or(defaults.tolerance);
  settings.solver.max_iterations = settings.max_iterations.value_or(defaults.max_iterations);
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names(methods.size());
  std::ranges::transform(methods, names.begin(), &Method::name);
  return names;
}

void resolve_method(Settings& settings) {
  const Method& method = method_of(settings);
  const bool kernels = method.family == Family::kernels;
  const bool forges = settings.command == "forge";
  if (method.needs_labels && !settings.labels) {
    reject("--method ", method.name, " needs --labels");
  }
  if (settings.labels && !method.needs_labels && settings.command != "classify" &&
      !(kernels && forges)) {
    reject("--method ", method.name,
           " uses no --labels here; nlk-semi does, and --truth scores clusters");
  }
  resolve_radius(settings, method.family == Family::radius);
  if (kernels) {
    resolve_smkl(settings);
    resolve_limits(settings, AlternatingOptions{});
  } else if (settings.alpha || settings.beta || settings.gamma || settings.adapt_alpha) {
    reject("--alpha, --beta, --gamma and --adapt-alpha need --method smkl or smkl-clipped");
  } else if (forges && settings.clusters) {
    reject(
        "forge takes -k for --method smkl and smkl-clipped only; NLK's rank follows --trace-norm");
  } else {
    resolve_limits(settings, Options{});
  }
  settings.normalize =
      settings.normalize.value_or(method.family == Family::radius ? "symmetric" : "none");
}

bool learns_from_kernels(const Settings& settings) {
  return method_of(settings).family == Family::kernels;
}

Learned run_method(Input& input, Settings& settings, const Observer& observer) {
  if (settings.normalize == "symmetric") {
    require_nonnegative(input.graph, "unless --normalize none is given, the similarities");
    input.graph = normalize_symmetric(input.graph);
  }
  if (settings.trace_fraction) {
    settings.trace_norm = *settings.trace_fraction * trace_norm(input.graph);
  }
  Options options = settings.solver;
  options.observer = observer;
  return method_of(settings).solve({input, settings, options});
}

}  // namespace gramsmith::detail

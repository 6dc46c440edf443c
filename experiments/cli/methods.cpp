#include <algorithm>
#include <array>
#include <cmath>

#include <gramsmith/experiments/cli/methods.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/bbs.hpp>
#include <gramsmith/learners/nlk.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

struct Job {
  const Input& input;
  const Settings& settings;
  const Options& options;

  template <class Method, class... Sets>
  [[nodiscard]] Result solve(const Sets&... sets) const {
    return settings.algorithm == "paper"
               ? PaperAlgorithm<Method>{sets...}.solve(input.graph, options)
               : Method{sets...}.solve(input.graph, options);
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): resolve_method and run_method fill these in.
  [[nodiscard]] TraceNormBall ball() const { return TraceNormBall{settings.trace_norm.value()}; }
  [[nodiscard]] LabelZero labels() const { return LabelZero{input.known.value()}; }
  // NOLINTEND(bugprone-unchecked-optional-access)
};

struct Method {
  std::string_view name;
  bool has_radius;
  bool needs_labels;
  Result (*solve)(const Job&);
};

constexpr std::array methods{
    Method{"nlk", true, false, [](const Job& job) { return job.solve<NLK>(job.ball()); }},
    Method{"nlk-semi", true, true,
           [](const Job& job) { return job.solve<NLKSemi>(job.ball(), job.labels()); }},
    Method{"bbs", false, false, [](const Job& job) { return job.solve<BBS>(); }},
    Method{"none", false, false, nullptr},
};

const Method& method_of(const Settings& settings) {
  return *std::ranges::find(methods, settings.method, &Method::name);
}

void require_size(const std::optional<double>& value, std::string_view flag) {
  if (value && (!std::isfinite(*value) || *value < 0.0)) {
    reject(flag, ": the radius must be a finite number of zero or more, but is ", *value);
  }
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names(methods.size());
  std::ranges::transform(methods, names.begin(), &Method::name);
  return names;
}

void resolve_method(Settings& settings) {
  const Method& method = method_of(settings);
  if (method.needs_labels && !settings.labels) {
    reject("--method ", method.name, " needs --labels");
  }
  if (!method.needs_labels && settings.labels) {
    reject("--method ", method.name,
           " uses no --labels; nlk-semi does, and --truth scores clusters");
  }
  require_size(settings.trace_norm, "--trace-norm");
  require_size(settings.trace_fraction, "--trace-fraction");
  const bool radius_given = settings.trace_norm || settings.trace_fraction;
  if (radius_given && !method.has_radius) {
    reject("--method ", method.name, " has no radius for --trace-norm or --trace-fraction to set");
  }
  if (method.has_radius && !radius_given) {
    if (settings.clusters) {
      settings.trace_norm = static_cast<double>(*settings.clusters);
    } else {
      settings.trace_fraction = 0.5;
    }
  }
  settings.normalize = settings.normalize.value_or(method.has_radius ? "symmetric" : "none");
}

std::optional<Result> run_method(Input& input, Settings& settings, const Observer& observer) {
  if (settings.normalize == "symmetric") {
    require_nonnegative(input.graph, "unless --normalize none is given, the similarities");
    input.graph = normalize_symmetric(input.graph);
  }
  if (settings.trace_fraction) {
    settings.trace_norm = *settings.trace_fraction * trace_norm(input.graph);
  }
  Options options = settings.solver;
  options.observer = observer;
  const Method& method = method_of(settings);
  if (method.solve == nullptr) {
    return std::nullopt;
  }
  return method.solve({input, settings, options});
}

}  // namespace gramsmith::detail

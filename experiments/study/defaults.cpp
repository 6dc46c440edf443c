#include <gramsmith/experiments/study/defaults.hpp>
#include <gramsmith/experiments/study/point_probe.hpp>

namespace gramsmith::detail {
namespace {

/// Builds the sets once, without a graph or real labels, so that a bad value or file shows at the
/// start.
void check_parameters(const MethodConfig& config, const DataSpec& data) {
  const GraphMatrix graph(arma::mat(1, 1, arma::fill::ones));
  const std::optional<Labels> known = Labels(Texts(data.points(), "?"));
  Settings settings = config.settings;
  settings.trace_norm = 1.0;
  std::ostringstream unseen;
  solver_of(
      config.listed,
      {{graph, KernelList(), data.points(), data.point_names, known}, settings, {unseen, unseen}});
}

/// Why a subsample would not do, if it would not. A doubt counts only if `in_doubt`.
std::optional<std::string> obstacle_to_subsample(const Design& design, bool in_doubt) {
  for (const MethodSpec& method : design.methods) {
    if (!method.config.method.needs.all_points) {
      continue;
    }
    for (const DataSpec& data : design.data) {
      const auto refers = refers_to_points(resolve_config(method, design, data), data);
      if (refers.value_or(in_doubt)) {
        return concat(method.name(), refers ? " refers" : " may refer",
                      " to particular points, whose numbers a subsample would change");
      }
    }
  }
  return std::nullopt;
}

}  // namespace

MethodConfig resolve_config(const MethodSpec& spec, const Design& design,
                            const DataSpec& data) try {
  if (spec.outside) {
    return spec.config;
  }
  const arma::uword classes = data.classes();
  MethodConfig config = spec.config;
  Settings& settings = config.settings;
  Method& method = config.method;
  Needs& needs = method.needs;
  if (needs.labels && design.clusters()) {
    reject(spec.name(), " uses known labels, so it needs a learner that classifies, such as gfhf");
  }
  if (method.is_users && needs.labels && spec.warm_start) {
    reject("warm-start does not apply to a method of your own that takes labels");
  }
  if (!method.in_catalogue()) {
    settings.method = method.name;
  }
  if (spec.radius_per_class) {
    settings.trace_norm = *spec.radius_per_class * static_cast<double>(classes);
  }
  for (const AblatedPart& set : config.dropped) {
    needs.radius |= set.part.needs.radius;
    needs.width |= set.part.needs.width;
  }
  settings.command = design.clusters() ? Command::cluster : Command::classify;
  settings.clusters = design.clusters() || needs.k ? std::optional(classes) : std::nullopt;
  settings.labels = design.clusters() ? std::nullopt : std::optional<std::string>("the split");
  resolve_method(settings, method);
  resolve_counts(settings, method, classes, data.points());
  if (spec.from_factor && !method.has_factor()) {
    reject("from-factor needs a graph that is kept PSD, and that of ", spec.name(), " is not");
  }
  if (spec.from_factor && method.edges) {
    reject("from-factor does not apply to ", spec.name(), ", whose result is not itself the graph");
  }
  if (!is_smkl(method)) {
    settings.alpha = settings.beta = settings.gamma = std::nullopt;
  }
  settings.labels.reset();
  settings.clusters = classes;
  settings.seed = design.protocol.seed;
  settings.keep_strays = std::ranges::all_of(
      design.learners_of(spec),
      [](const NamedSettings& learner) { return learner.settings.keep_strays; });
  check_parameters(config, data);
  return config;
} catch (const InputError& error) {
  reject(spec.place, spec.config.settings.spell(error));
}

Variations resolve_variations(const Design& design, Texts& warnings) {
  Variations variations = design.protocol.vary;
  std::vector<double>& subsample = variations.subsample;
  const bool by_default = subsample.empty();
  if (by_default && (design.clusters() || design.subsamples) && !design.pictures) {
    subsample = {default_subsample};
  }
  if (subsample.empty() || subsample == std::vector{1.0}) {
    return variations;
  }
  if (const auto obstacle = obstacle_to_subsample(design, by_default)) {
    if (!by_default) {
      reject(*obstacle, "; so the subsample must be 1");
    }
    warnings.push_back(concat("every trial has all points, because ", *obstacle));
    subsample.clear();
  }
  return variations;
}

}  // namespace gramsmith::detail

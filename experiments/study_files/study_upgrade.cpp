#include <gramsmith/experiments/study_files/study_upgrade.hpp>

namespace gramsmith::detail {
namespace {

void upgrade_method(MethodSpec& method, bool clusters) {
  const Method& chosen = method.config.method;
  Settings& settings = method.config.settings;
  const Needs& needs = chosen.needs;
  const bool normalized = chosen.in_catalogue() ? needs.radius && settings.has_named_method()
                                                : chosen.has_set(TraceNormBall::name);
  settings.normalize =
      settings.normalize.value_or(normalized ? Normalization::symmetric : Normalization::none);
  if (needs.radius && !settings.trace_norm && !settings.trace_fraction &&
      !method.radius_per_class) {
    if (clusters || needs.k) {
      method.radius_per_class = 1.0;
    } else {
      settings.trace_fraction = 0.5;
    }
  }
}

}  // namespace

void upgrade_from_format_1(Design& design) {
  for (NamedSettings& graph : design.graphs) {
    graph.settings.affinity = graph.settings.affinity.value_or(AffinityKind::knn);
  }
  for (NamedSettings& learner : design.learners) {
    learner.settings.keep_strays = design.clusters();
  }
  for (MethodSpec& method : design.methods) {
    upgrade_method(method, design.clusters());
  }
}

}  // namespace gramsmith::detail

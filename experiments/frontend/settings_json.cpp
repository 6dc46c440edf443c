#include <gramsmith/experiments/frontend/settings_json.hpp>

namespace gramsmith::detail {

Json options_of(const Settings& settings) {
  return {{"inputs", settings.inputs},
          {"kind", or_null(settings.kind)},
          {"label_column", or_null(settings.label_column)},
          {"id_column", or_null(settings.id_column)},
          {"weight_column", or_null(settings.weight_column)},
          {"drop", settings.drop},
          {"feature_columns", settings.feature_columns},
          {"missing", or_null(settings.missing)},
          {"decimal_mark", or_null(settings.decimal_mark)},
          {"truth", or_null(settings.truth)},
          {"standardize", or_null(settings.standardize)},
          {"affinity", or_null(settings.affinity)},
          {"neighbors", or_null(settings.neighbors)},
          {"dimensions", or_null(settings.dimensions)},
          {"bandwidth", or_null(settings.bandwidth)},
          {"normalize", or_null(settings.normalize)},
          {"method", settings.method},
          {"constraints", settings.constraints},
          {"objective", or_null(settings.objective)},
          {"trace_norm", or_null(settings.trace_norm)},
          {"trace_fraction", or_null(settings.trace_fraction)},
          {"labels", or_null(settings.labels)},
          {"alpha", or_null(settings.alpha)},
          {"beta", or_null(settings.beta)},
          {"gamma", or_null(settings.gamma)},
          {"adapt_alpha", settings.adapt_alpha},
          {"learner", or_null(settings.learner)},
          {"spread", or_null(settings.spread)},
          {"class_mass", settings.class_mass},
          {"algorithm", settings.algorithm},
          {"storage", settings.storage},
          {"precision", settings.precision},
          {"tolerance", settings.solver.tolerance},
          {"max_iterations", settings.solver.max_iterations},
          {"time_limit", settings.solver.time_limit},
          {"clusters", or_null(settings.clusters)},
          {"max_clusters", or_null(settings.max_clusters)},
          {"keep_strays", settings.keep_strays},
          {"keep_edges", or_null(settings.keep_edges)},
          {"seed", settings.seed},
          {"threads", or_null(settings.threads)}};
}

}  // namespace gramsmith::detail

#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/study_files/entries.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

/// Raise this when a key changes its meaning or goes away.
constexpr std::uint64_t study_format = 2;

std::string swept_name(const std::string& name, const SweepPoint& point) {
  return point.label.empty() ? name : concat(name, " (", point.label, ')');
}

std::vector<NamedSettings> read_graphs(const StudyTable& root, const std::string& unnamed) {
  std::vector<NamedSettings> graphs;
  for (const StudyTable& table : root.tables("graphs", "affinity")) {
    table.allow_only(keys_in(used_in::study_graph, {"name"}), "for a graph");
    for (const SweepPoint& point : sweep(table, keys_in(used_in::study_graph))) {
      const Settings settings = settings_from(point, table);
      const std::string name =
          table.text("name").value_or(settings.affinity ? enum_name(*settings.affinity) : unnamed);
      graphs.push_back({swept_name(name, point), settings, table.place(), point.swept,
                        table.spellings("affinity").size() > 1 ? unnamed : name});
    }
  }
  if (graphs.empty()) {
    graphs.push_back({"default", settings_from({}, root), root.place()});
  }
  return graphs;
}

std::vector<NamedSettings> read_learners(const StudyTable& root) {
  // A table has one learner, which may also be ncut.
  Texts keys = keys_in(used_in::study_learner);
  std::erase(keys, "learner");
  std::vector<NamedSettings> learners;
  for (const StudyTable& table : root.tables("learners", "learner")) {
    table.allow_only(keys_in(used_in::study_learner, {"name"}), "for a learner");
    const std::string given = table.text("learner").value_or("");
    const NamedSettings learner =
        at_place(table.place("learner"), [&] { return learners_named({given}); }).front();
    for (const SweepPoint& point : sweep(table, keys)) {
      Settings settings = settings_from(point, table);
      settings.learner = learner.settings.learner;
      if (settings.keep_strays && settings.learner != LearnerKind::ncut) {
        table.refuse("keep-strays", "keep-strays is for the learner ncut");
      }
      at_place(table.place(), [&] { resolve_learner(settings); });
      learners.push_back(
          {swept_name(table.text("name").value_or(learner.name), point), settings, table.place()});
    }
  }
  return learners.empty() ? learners_named({"ncut"}) : learners;
}

void read_variations(const StudyTable& root, Variations& variations) {
  if (root.find("vary") == nullptr) {
    return;
  }
  if (!root.find("vary")->is_table()) {
    root.refuse("vary", "vary must be one table, as in vary = { subsample = 0.8 }");
  }
  const StudyTable table = root.tables("vary", "").front();
  Texts keys(variation_kinds.size());
  std::ranges::transform(variation_kinds, keys.begin(), &VariationKind::key);
  table.allow_only(keys, "under vary");
  for (const VariationKind& kind : variation_kinds) {
    variations.*kind.amounts = table.numbers(kind.key);
    at_place(table.place(kind.key), [&] { check_variations(variations); });
  }
}

void read_protocol(const StudyTable& root, Design& design) {
  Protocol& protocol = design.protocol;
  protocol.trials = root.count("trials", 1).value_or(protocol.trials);
  protocol.seed = root.count("seed", 0).value_or(protocol.seed);
  protocol.restarts = root.count("restarts", 1).value_or(protocol.restarts);
  read_variations(root, protocol.vary);
  if (root.find("labels") != nullptr) {
    protocol.labels = root.numbers("labels");
    at_place(root.place("labels"), [&] { check_protocol(protocol); });
  }
  if (const char* idle = design.clusters() ? "labels" : "restarts"; root.find(idle) != nullptr) {
    root.refuse(idle, idle,
                design.clusters() ? " needs learners that classify, such as gfhf"
                                  : " is for the learner ncut");
  }
}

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

/// Spells out the defaults that a study file had in format 1, where they differ from today's.
void upgrade_from_format_1(Design& design) {
  design.dense = true;
  if (std::vector<double>& subsample = design.protocol.vary.subsample; subsample.empty()) {
    subsample = {1.0};
  }
  for (NamedSettings& graph : design.graphs) {
    graph.settings.affinity = graph.settings.affinity.value_or(AffinityKind::knn);
    graph.settings.fusion = graph.settings.fusion.value_or(Fusion::mean);
  }
  for (NamedSettings& learner : design.learners) {
    learner.settings.keep_strays = design.clusters();
  }
  for (MethodSpec& method : design.methods) {
    upgrade_method(method, design.clusters());
  }
}

toml::table parse_toml(std::string_view text, const Path& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    reject(file.string(), ", line ", error.source().begin.line, ": ", error.description(),
           error.description().find("utf-8") != std::string_view::npos ? "; save the file as UTF-8"
                                                                       : "");
  }
}

}  // namespace

Design parse_study(std::string_view text, const Path& file, const StudyOptions& options,
                   const OwnMethods& methods) {
  const toml::table document = parse_toml(text, file);
  const StudyTable root(document, file.string());
  const std::uint64_t format = root.count("format", 1).value_or(study_format);
  if (format > study_format) {
    root.refuse("format", "format ", format, " needs a later Gramsmith");
  }
  root.allow_only(
      {"format", "title", "notes", "trials", "seed", "restarts", "labels", "vary", "metrics",
       "baseline", "curves", "pictures", "datasets", "graphs", "methods", "learners"},
      "at the top");
  Design design{{root.text("title").value_or(file.stem().string()),
                 root.texts("notes"),
                 root.texts("metrics"),
                 root.text("baseline"),
                 {},
                 root.flag("curves")}};
  std::ranges::transform(design.presentation.metrics, design.presentation.metrics.begin(),
                         lower_case);
  design.presentation.metrics_place = root.place("metrics");
  design.presentation.baseline_place = root.place("baseline");
  design.pictures = root.flag("pictures");
  design.graphs = read_graphs(root, format == 1 ? "knn" : "default");
  design.learners = read_learners(root);
  design.methods = read_methods(root, MethodTable(methods), design.graphs, file.parent_path());
  read_protocol(root, design);
  if (format == 1) {
    upgrade_from_format_1(design);
  }
  read_all_data(root, file.parent_path(), options, design);
  return design;
}

Design read_study(const Path& file, const StudyOptions& options, const OwnMethods& methods) {
  const MappedFile text = naming_file(file, [&] { return MappedFile(file); });
  return parse_study(text.bytes(), file, options, methods);
}

}  // namespace gramsmith::detail

gramsmith::StudyResult gramsmith::run_study(const std::filesystem::path& file,
                                            const StudyOptions& options,
                                            const OwnMethods& methods) {
  const detail::ThreadCount threads(detail::reading_threads(options));
  return detail::run_design(detail::read_study(file, options, methods), options);
}

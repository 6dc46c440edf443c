#include <cmath>

#include <boost/algorithm/string/split.hpp>

#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/study_files/entries.hpp>
#include <gramsmith/experiments/study_files/run_study.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>
#include <gramsmith/framework/base/threads.hpp>

namespace gramsmith::detail {
namespace {

/// Raise this when a key changes its meaning or goes away.
constexpr std::uint64_t study_format = 2;

/// Runs `read`, and puts a place in front of its complaints.
template <class Read>
decltype(auto) at_place(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    reject(place, Message(error).spell(as_key));
  }
}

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

/// A data set before it is read.
struct DataEntry {
  StudyTable table;
  std::string name{};
  Settings settings{};
  const DataSource* source = nullptr;
  std::optional<double> noise{};
};

/// A list, or one text with commas, as the flag takes it.
Texts listed_columns(const StudyTable& table, const std::string& key) {
  Texts columns = table.spellings(key);
  if (columns.size() == 1 && !table.find(key)->is_array()) {
    boost::algorithm::split(columns, std::string(columns.front()),
                            [](char letter) { return letter == ','; });
  }
  return columns;
}

std::string file_in(const Path& folder, const std::string& file, const StudyTable& table,
                    const std::string& key) {
  if (file == standard_input) {
    table.refuse(key, "a study file names files, and not standard input");
  }
  return (folder / file).string();
}

void read_own_files(DataEntry& entry, const Path& folder) {
  const StudyTable& table = entry.table;
  table.allow_only(keys_in(used_in::study_data, {"name", "source", "file"}), "for a data set");
  for (const std::string& file : table.texts("file")) {
    entry.settings.inputs.push_back(file_in(folder, file, table, "file"));
  }
  if (entry.settings.inputs.empty()) {
    table.refuse("", "a data set needs a file, or a source such as \"att\"");
  }
  entry.name = Path(entry.settings.inputs.front()).stem().string();
}

Settings read_data_options(const StudyTable& table) {
  const auto is_list = [](const std::string& key) {
    return option_named(key).type() == OptionType::list;
  };
  Texts keys = keys_in(used_in::study_data);
  std::erase_if(keys, is_list);
  const std::vector<SweepPoint> points = sweep(table, keys);
  if (points.size() > 1) {
    table.refuse("", "a data set takes single values; standardize can be swept under [[graphs]]");
  }
  Settings settings = settings_from(points.front(), table);
  for (const std::string& key : keys_in(used_in::study_data)) {
    if (is_list(key)) {
      option_named(key).field.set(settings, listed_columns(table, key));
    }
  }
  return settings;
}

DataEntry read_data_entry(const StudyTable& table, const Path& folder) {
  DataEntry entry{table, "", read_data_options(table)};
  if (auto& truth = entry.settings.truth) {
    truth = file_in(folder, *truth, table, "truth");
  }
  if (auto& pairs = entry.settings.pairs) {
    pairs = file_in(folder, *pairs, table, "pairs");
  }
  if (const auto source = table.text("source"); !source) {
    read_own_files(entry, folder);
  } else if (lower_case(*source) == "toy") {
    table.allow_only({"name", "source", "noise"}, "for the toy data");
    const std::vector<double> noise = table.numbers("noise");
    if (noise.size() > 1 || (noise.size() == 1 && !(std::abs(noise[0] - 50.0) <= 50.0))) {
      table.refuse("noise", "noise must be one number between 0 and 100");
    }
    entry.noise = noise.empty() ? 1.0 : noise[0];
    entry.name = "Toy";
  } else {
    if (Path(*source).has_extension()) {
      table.refuse(
          "source", excerpt(*source),
          " is no public data set; give a file of your own under [[datasets]] by the key file");
    }
    table.allow_only({"name", "source", "standardize"}, "for a data set with a source");
    entry.source = &at_place(table.place("source"),
                             [&]() -> const DataSource& { return source_named(*source); });
    entry.name = entry.source->title;
  }
  entry.name = table.text("name").value_or(entry.name);
  return entry;
}

void check_published(const std::vector<MethodSpec>& methods,
                     const std::vector<DataEntry>& entries) {
  for (const MethodSpec& method : methods) {
    for (const auto& [metric, figures] : method.published) {
      for (const auto& [name, figure] : figures) {
        if (std::ranges::count(entries, name, &DataEntry::name) == 0) {
          reject(method.place, "published.", metric, " names ", excerpt(name),
                 ", which is none of the data sets");
        }
      }
    }
  }
}

void keep_chosen(std::vector<DataEntry>& entries, const Texts& chosen) {
  const auto is_called = [](const DataEntry& entry, const std::string& name) {
    return lower_case(entry.name) == lower_case(name) ||
           (entry.source != nullptr && entry.source->key == lower_case(name));
  };
  for (const std::string& name : chosen) {
    if (std::ranges::none_of(entries,
                             [&](const DataEntry& entry) { return is_called(entry, name); })) {
      reject("the study has no data set called ", excerpt(name));
    }
  }
  std::erase_if(entries, [&](const DataEntry& entry) {
    return !chosen.empty() && std::ranges::none_of(chosen, [&](const std::string& name) {
      return is_called(entry, name);
    });
  });
}

void read_all_data(const StudyTable& root, const Path& beside, const StudyOptions& options,
                   Design& design) {
  std::vector<DataEntry> entries;
  for (const StudyTable& table : root.tables("datasets", "source")) {
    entries.push_back(read_data_entry(table, options.data.value_or(beside)));
  }
  check_published(design.methods, entries);
  keep_chosen(entries, options.datasets);
  std::vector<const DataSource*> sources(entries.size());
  std::ranges::transform(entries, sources.begin(), &DataEntry::source);
  std::erase(sources, nullptr);
  require_fetched(sources, options.data);
  for (const DataEntry& entry : entries) {
    design.data.push_back(at_place(entry.table.place(), [&] {
      if (entry.noise) {
        return toy_data(entry.name, *entry.noise, design.protocol.seed);
      }
      return entry.source != nullptr
                 ? read_source(entry.name, *entry.source, options.data, entry.settings)
                 : read_data(entry.name, entry.settings);
    }));
  }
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

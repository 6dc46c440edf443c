#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/study_files/entries.hpp>
#include <gramsmith/experiments/study_files/exchange.hpp>

namespace gramsmith::detail {
namespace {

/// A method of the user's has its sets and weights in its type.
Texts keys_of_own(const Method& method) {
  Texts keys{"tolerance", "max-iterations", "time-limit"};
  if (!method.needs.kernels) {
    keys.emplace_back("normalize");
  }
  if (method.needs.radius) {
    keys.insert(keys.end(), {"trace-norm", "trace-fraction"});
  }
  for (const auto& [name, value] : method.parameters) {
    keys.push_back(StudyTable::canonical(name));
  }
  return keys;
}

std::optional<std::string> take_value(SweepPoint& point, const std::string& key) {
  const auto found =
      std::ranges::find(point.values, key, &std::pair<std::string, std::string>::first);
  if (found == point.values.end()) {
    return std::nullopt;
  }
  std::string value = found->second;
  point.values.erase(found);
  return value;
}

/// The name of a swept graph stands for all its settings.
Texts graphs_meant(const StudyTable& table, const std::vector<NamedSettings>& graphs) {
  Texts meant;
  for (const std::string& name : table.texts("graphs")) {
    const std::size_t before = meant.size();
    for (const NamedSettings& graph : graphs) {
      if (graph.name == name || graph.name.starts_with(name + " (")) {
        meant.push_back(graph.name);
      }
    }
    if (meant.size() == before) {
      table.refuse("graphs", "there is no graph called ", excerpt(name));
    }
  }
  return meant;
}

void read_published(const StudyTable& table, MethodSpec& method) {
  for (const StudyTable& metrics : table.tables("published", "")) {
    metrics.allow_only({"accuracy", "nmi", "purity", "ari"}, "under published");
    for (const auto& [metric, figures] : metrics.entries()) {
      if (!figures->is_table()) {
        metrics.refuse(metric, "published.", metric,
                       " must give a figure for each data set's name, as in { Yale = 0.6 }");
      }
      for (const auto& [data, figure] : *figures->as_table()) {
        method.published[metric][std::string(data.str())] = metrics.spelling(metric, figure);
      }
    }
  }
}

std::vector<Pick> read_picks(const StudyTable& table) {
  Texts names = table.texts("pick");
  if (table.flag("pick-best")) {
    names.push_back(enum_name(Pick::best));
  }
  try {
    return picks_named(names);
  } catch (const InputError& error) {
    table.refuse("pick", error);
  }
}

/// Nothing unless the table names a folder of answers.
std::optional<MethodSpec> read_outside(const StudyTable& table, const Path& folder) {
  const std::string key = table.find("labels-from") != nullptr ? "labels-from" : "graphs-from";
  const auto answers = table.text(key);
  if (!answers) {
    return std::nullopt;
  }
  table.allow_only({"name", key, "published"}, "for a method whose answers are files");
  MethodSpec method{.family = table.text("name").value_or(*answers), .place = table.place()};
  read_published(table, method);
  try {
    answer_from_files(folder / *answers,
                      key == "labels-from" ? AnswerKind::labels : AnswerKind::graphs, method);
  } catch (const InputError& error) {
    table.refuse(key, error);
  }
  return method;
}

/// What all the settings of a table share.
MethodSpec read_family(const StudyTable& table, const MethodTable& own,
                       const std::vector<NamedSettings>& graphs) {
  const auto name = table.text("method");
  MethodSpec method{table.text("name").value_or(name.value_or(
                        table.find("constraints") != nullptr ? "constraints" : "objective")),
                    {.method = own.find(name.value_or("")).value_or(Method{})}};
  method.place = table.place();
  if (const Texts valid = own.names(); name && method.config.method.in_catalogue() &&
                                       std::ranges::count(valid, lower_case(*name)) == 0) {
    table.refuse("method", "the method ", excerpt(*name), " is unknown; the valid ones are ",
                 boost::algorithm::join(valid, ", "));
  }
  method.graphs = graphs_meant(table, graphs);
  method.from_factor = table.flag("from-factor");
  method.warm_start = table.flag("warm-start");
  method.picks = read_picks(table);
  read_published(table, method);
  return method;
}

void read_parameters(const StudyTable& table, SweepPoint& point, Method& method) {
  for (auto& [name, value] : method.parameters) {
    const std::string key = StudyTable::canonical(name);
    const auto number = parse_number(take_value(point, key).value_or(""));
    if (!number) {
      table.refuse(key, "the method ", method.name, " needs a number for ", name);
    }
    value = *number;
  }
}

MethodSpec read_setting(const StudyTable& table, SweepPoint point, MethodSpec method) {
  method.setting = point.label;
  method.swept = point.swept;
  read_parameters(table, point, method.config.method);
  const auto radius = take_value(point, "trace-norm");
  method.config.settings = settings_from(point, table);
  if (radius && method.config.settings.trace_fraction) {
    table.refuse("trace-norm", "trace-norm excludes trace-fraction");
  }
  try {
    if (radius) {
      set_radius(method, *radius);
    }
    if (const Settings& settings = method.config.settings; method.config.method.in_catalogue()) {
      method.config = catalogue_config(settings, listed_parts(settings));
    }
    if (method.config.method.needs.kernels && !method.graphs.empty()) {
      reject("graphs does not apply to a method that learns from kernels");
    }
  } catch (const InputError& error) {
    const std::string subject =
        Message(error).subject() == "objective" ? "objective" : "constraints";
    table.refuse(radius ? "trace-norm" : subject, error);
  }
  return method;
}

void add_settings(const StudyTable& table, const MethodTable& own,
                  const std::vector<NamedSettings>& graphs, const Path& folder,
                  std::vector<MethodSpec>& methods) {
  MethodSpec family = read_family(table, own, graphs);
  const Method& named = family.config.method;
  const Texts flags = named.in_catalogue() ? keys_in(used_in::study_method) : keys_of_own(named);
  Texts keys = flags;
  std::erase(keys, "method");
  keys.insert(keys.begin(), {"name", "method", "graphs", "from-factor", "warm-start", "pick",
                             "pick-best", "published"});
  table.allow_only(keys,
                   named.in_catalogue() ? "for a method" : concat("for the method ", named.name));
  if (table.find("method") == nullptr && table.find("constraints") == nullptr &&
      table.find("objective") == nullptr) {
    table.refuse("",
                 "a method needs the key method, constraints or objective, or else labels-from or "
                 "graphs-from");
  }
  const std::vector<SweepPoint> points = sweep(table, flags);
  for (const SweepPoint& point : points) {
    MethodSpec& method = methods.emplace_back(read_setting(table, point, family));
    method.config.settings.folder = folder;
    if (Texts parts = method.config.settings.constraints;
        points.size() == 1 && table.find("name") == nullptr) {
      if (table.find("method") != nullptr) {
        parts.insert(parts.begin(), method.family);
      }
      method.family = parts.empty() ? method.config.settings.objective.value_or("")
                                    : boost::algorithm::join(parts, " + ");
    }
    ++family.place_in_sweep;
  }
}

}  // namespace

std::vector<MethodSpec> read_methods(const StudyTable& root, const MethodTable& own,
                                     const std::vector<NamedSettings>& graphs, const Path& folder) {
  std::vector<MethodSpec> methods;
  for (const StudyTable& table : root.tables("methods", "method")) {
    if (std::optional<MethodSpec> outside = read_outside(table, folder)) {
      methods.push_back(std::move(*outside));
    } else {
      add_settings(table, own, graphs, folder, methods);
    }
  }
  return methods;
}

}  // namespace gramsmith::detail

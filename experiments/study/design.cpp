#include <cmath>
#include <set>

#include <gramsmith/experiments/methods/answers.hpp>
#include <gramsmith/experiments/study/design.hpp>

namespace gramsmith::detail {
namespace {

template <class Specs, class Name>
void require_distinct(const Specs& specs, std::string_view what, const Name& name_of) {
  if (specs.empty()) {
    reject("the study has no ", what);
  }
  std::set<std::string> seen;
  for (const auto& spec : specs) {
    if (const std::string name = std::invoke(name_of, spec); !seen.insert(name).second) {
      reject("two ", what, " are both called ", excerpt(name), "; each needs a name of its own");
    }
  }
}

void check_picks(const MethodSpec& method, const Design& design) {
  if (!method.picks.empty() && method.setting.empty() && !method.picks_by(Pick::best)) {
    reject(method.place, method.family, " has no sweep to pick from");
  }
  if (method.picks_by(Pick::other_datasets) && design.data.size() < 2) {
    reject(method.place, "to pick on the other data sets, the study needs two or more");
  }
  if (method.picks_by(Pick::known_labels) &&
      (design.clusters() || std::ranges::count(design.protocol.labels, 1.0) > 0)) {
    reject(method.place,
           "to pick on the known labels, the study must classify with two or more in each class");
  }
}

bool changes_any(const VariationKind& kind, const Variations& variations) {
  return std::ranges::count(variations.*kind.amounts, kind.neutral) <
         std::ssize(variations.*kind.amounts);
}

void check_use_of_variations(const Design& design) {
  const Variations& vary = design.protocol.vary;
  if (design.clusters() && changes_any(varied::wrong_labels, vary) &&
      !changes_any(varied::drawn_pairs, vary)) {
    reject(varied::wrong_labels.key, " needs learners that classify, or ", varied::drawn_pairs.key);
  }
  if (design.pictures && changes_any(varied::subsample, vary)) {
    reject("pictures show all points, so they need a subsample of 1");
  }
  if (design.varies_edges() && changes_any(varied::feature_noise, vary)) {
    reject("a study that varies edges takes its data as graphs, so ", varied::feature_noise.key,
           " does not apply");
  }
}

}  // namespace

bool Design::varies_edges() const {
  return !protocol.vary.added_edges.empty() || !protocol.vary.dropped_edges.empty();
}

void check_protocol(const Protocol& protocol) {
  if (protocol.trials == 0 || protocol.restarts == 0) {
    reject("trials and restarts must be at least 1");
  }
  check_variations(protocol.vary);
  require_distinct(protocol.labels, "amounts of labels", format_number);
  for (const double amount : protocol.labels) {
    if (!std::isfinite(amount) || amount <= 0.0 || (amount > 1.0 && amount != std::floor(amount))) {
      reject(
          "an amount of labels is a share between 0 and 1, or a whole number for each class, but "
          "not ",
          amount);
    }
  }
}

Settings with_reading_of(const Settings& data, Settings graph) {
  graph.speller = data.speller;
  for (const Option& option : options_in(used_in::study_data)) {
    const OptionValue own = option.field.get(graph);
    const OptionValue value = option.field.get(data);
    // A graph's own value outranks the data set's.
    if (own == option.first_value() && value != own) {
      option.field.set(graph, value);
    }
  }
  return graph;
}

std::vector<NamedSettings> learners_named(const Texts& names) {
  std::vector<NamedSettings> learners;
  for (const std::string& name : names) {
    NamedSettings& learner = learners.emplace_back(NamedSettings{lower_case(name)});
    learner.settings.learner = enum_named<LearnerKind>(learner.name, "learner");
    resolve_learner(learner.settings);
  }
  return learners;
}

std::vector<Pick> picks_named(const Texts& names) {
  std::set<Pick> picks;
  for (std::string name : names) {
    std::ranges::replace(name, '_', '-');
    picks.insert(enum_named<Pick>(lower_case(name), "pick"));
  }
  return {picks.begin(), picks.end()};
}

void set_radius(MethodSpec& method, const std::string& text) {
  const std::string given = lower_case(text);
  const bool per_class = given.ends_with('k');
  const auto number =
      given == "k" ? 1.0 : parse_number(given.substr(0, given.size() - (per_class ? 1 : 0)));
  if (!number) {
    reject(
        "a radius is a number, or a multiple of the number of classes such as k or 0.5k, but not ",
        excerpt(text));
  }
  (per_class ? method.radius_per_class : method.config.settings.trace_norm) = number;
}

void check_design(const Design& design) {
  check_protocol(design.protocol);
  require_distinct(design.data, "datasets", &DataSpec::name);
  require_distinct(design.graphs, "graphs", &NamedSettings::name);
  require_distinct(design.learners, "learners", &NamedSettings::name);
  if (const auto graph = std::ranges::find(design.graphs, kernels_graph, &NamedSettings::name);
      graph != design.graphs.end()) {
    reject(graph->place, "the name ", kernels_graph,
           " is kept for the input of SMKL; choose another");
  }
  if (design.methods.empty()) {
    reject("the study has no methods");
  }
  for (const NamedSettings& learner : design.learners) {
    if ((learner.settings.learner == LearnerKind::ncut) != design.clusters()) {
      reject(learner.place,
             "a study either clusters, with ncut, or classifies, with the other learners");
    }
  }
  check_use_of_variations(design);
  for (const MethodSpec& method : design.methods) {
    if (method.outside &&
        std::ranges::count(design.methods, method.name(), &MethodSpec::name) > 1) {
      reject(method.place, "two methods are both called ", excerpt(method.name()),
             "; each needs a name of its own");
    }
    check_picks(method, design);
  }
  for (const DataSpec& data : design.data) {
    if (data.classes() < 2) {
      reject(data.name, " has fewer than two true classes, so there is nothing to score");
    }
  }
}

}  // namespace gramsmith::detail

#include <gramsmith/experiments/results/build_facts.hpp>
#include <gramsmith/experiments/results/results_folder.hpp>
#include <gramsmith/experiments/results/settings_json.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {
namespace {

Json describe_data(const DataSpec& data) {
  Json json{{"points", data.points()},
            {"classes", data.classes()},
            {"files", Json::array()},
            {"truth_sha256", data.truth_sha256}};
  for (const Checksum& checksum : data.checksums) {
    json["files"].push_back({{"name", checksum.name}, {"sha256", checksum.sha256}});
  }
  // The same file gives other features if these differ, and such trials must not be mixed.
  for (const View& view : data.views) {
    for (const std::string& column : view.data.set_aside) {
      json["set_aside"].push_back(column);
    }
  }
  return json;
}

Json describe_variant(const StudyPlan& plan, const Cell& cell) {
  const MethodConfig& config = plan.config_of(cell);
  const MethodSpec& method = *cell.method;
  Json variant = method.outside ? Json{{"outside", method.description}}
                                : recorded_options(config.settings, used_in::study_method);
  if (!method.config.version.empty()) {
    variant["version"] = method.config.version;
  }
  if (method.picks_by(Pick::known_labels)) {
    variant["validated"] = true;
  }
  if (method.outside) {
    return variant;
  }
  if (method.graph) {
    variant["graph"] = recorded_options(*method.graph, used_in::study_graph);
  }
  if (method.learner) {
    variant["learner"] = recorded_options(method.learner->settings, used_in::study_learner);
  }
  if (!config.method.in_catalogue()) {
    variant["parameters"] = config.method.parameters;
  }
  for (const AblatedPart& set : config.dropped) {
    variant["dropped"].push_back(
        !set.is_term && set.text.find('=') == std::string::npos ? name_of(set.part) : set.text);
  }
  variant["from_factor"] = cell.method->from_factor;
  variant["warm_start"] =
      plan.solves[cell.solve].start ? Json(std::prev(&cell)->method->name()) : Json(false);
  for (const Checksum& file : method.files) {
    variant["files"][file.name] = file.sha256;
  }
  return variant;
}

}  // namespace

Json describe_study(const StudyPlan& plan) {
  const Design& design = plan.design;
  Json study{{"seed", design.protocol.seed}, {"pictures", design.pictures}};
  if (design.clusters()) {
    study["restarts"] = design.protocol.restarts;
  } else {
    study["labels"] = design.protocol.labels;
  }
  if (!plan.variations.front().empty()) {
    study["variations"] = plan.variations;
  }
  if (plan.graph_to_vary) {
    study["graph_to_vary"] = recorded_options(*plan.graph_to_vary, used_in::study_graph);
  }
  for (const NamedSettings& learner : design.learners) {
    study["learners"].push_back(
        {{"name", learner.name},
         {"options", recorded_options(learner.settings, used_in::study_learner)}});
    // Absent means that they are kept, as in format 1.
    if (design.clusters() && !learner.settings.keep_strays) {
      study["learners"].back()["options"]["attach_strays"] = true;
    }
  }
  for (const DataSpec& data : design.data) {
    study["datasets"][data.name] = describe_data(data);
  }
  std::size_t trials = 0;
  for (const Cell& cell : plan.cells) {
    const InputPlan& input = plan.inputs[cell.input];
    if (plan.sample_of(cell).variation > 0) {
      continue;
    }
    Json& data = study["datasets"][plan.data_of(cell).name];
    data["trials"] = cell.trials;
    Json& graph = data["graphs"][input.graph];
    if (!cell.method->graph) {
      const Settings& settings =
          cell.method->outside ? plan.data_of(cell).settings : input.settings;
      graph["options"] = recorded_options(settings, used_in::study_data | used_in::study_graph);
      // Absent means their mean, as in format 1.
      if (settings.fusion == Fusion::mean) {
        graph["options"].erase("fusion");
      }
    }
    graph["variants"][cell.method->name()] = describe_variant(plan, cell);
    trials = std::max(trials, cell.trials);
  }
  for (std::size_t trial = 0; trial < trials; ++trial) {
    study["trial_seeds"].push_back(plan.seed_of(trial));
  }
  if (!design.program_sha256.empty()) {
    study["program_sha256"] = design.program_sha256;
  }
  return Json::parse(as_text(study));
}

Json describe_run(std::size_t threads, int ranks) {
  return {{"version", build_version()},
          {"commit", build_commit()},
          {"blas", blas_description()},
          {"threads", threads},
          {"ranks", ranks}};
}

}  // namespace gramsmith::detail

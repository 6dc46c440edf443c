#include <filesystem>

#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/frontend/build_facts.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/settings_json.hpp>
#include <gramsmith/experiments/study/splits.hpp>
#include <gramsmith/experiments/study_files/results_folder.hpp>
#include <gramsmith/framework/linalg/lapack.hpp>

namespace gramsmith::detail {
namespace {

Json describe_data(const DataSpec& data) {
  std::string classes;
  for (std::size_t point = 0; point < data.points(); ++point) {
    classes += concat(data.truth[point].value_or(data.classes()), ' ');
  }
  Json json{{"points", data.points()},
            {"classes", data.classes()},
            {"files", Json::array()},
            {"truth_sha256", sha256(classes)}};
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
  Json variant = recorded_options(config.settings, used_in::study_method);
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
  for (const std::string& file : constraint_files(config.settings)) {
    if (const Path path = config.settings.folder / file;
        std::filesystem::is_regular_file(Source::parse(path).file)) {
      variant["files"][file] = checksum_of(path).sha256;
    }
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
    Json& data = study["datasets"][input.data->name];
    data["trials"] = cell.trials;
    Json& graph = data["graphs"][input.graph];
    graph["options"] = recorded_options(input.settings, used_in::study_data | used_in::study_graph);
    // Absent means their mean, as in format 1.
    if (input.settings.fusion == Fusion::mean) {
      graph["options"].erase("fusion");
    }
    graph["variants"][cell.method->name()] = describe_variant(plan, cell);
    trials = std::max(trials, cell.trials);
  }
  for (std::size_t trial = 0; trial < trials; ++trial) {
    study["trial_seeds"].push_back(trial_seed(design.protocol.seed, trial));
  }
  // Nothing less would show that a user has changed a set and compiled again.
  if (std::ranges::any_of(design.methods,
                          [](const MethodSpec& method) { return method.config.method.is_users; })) {
    study["program_sha256"] = checksum_of("/proc/self/exe").sha256;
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

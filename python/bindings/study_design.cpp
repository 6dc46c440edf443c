#include "study_design.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <gramsmith/experiments/ablation/listed_method.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>

namespace gramsmith::detail {
namespace {

template <class Value>
Value entry_of(const nb::dict& given, const char* key) {
  return nb::cast<Value>(given[key]);
}

DataSpec data_of_request(const nb::dict& given) {
  DataSpec data{.name = entry_of<std::string>(given, "name"),
                .truth = Labels(entry_of<Texts>(given, "classes")),
                .checksums = {{"arrays", entry_of<std::string>(given, "checksum")}},
                .truth_sha256 = entry_of<std::string>(given, "classes_checksum")};
  Settings& settings = data.settings;
  settings.speller = as_study_argument;
  settings.view_kinds = entry_of<Texts>(given, "kinds");
  if (entry_of<bool>(given, "fills_missing")) {
    settings.missing = MissingCells::fill;
  }
  if (!given["pairs"].is_none()) {
    auto [same, different] =
        entry_of<std::pair<std::vector<Pair>, std::vector<Pair>>>(given, "pairs");
    data.pairs = {std::move(same), std::move(different)};
    settings.pairs = "pairs";
  }
  const auto matrices = entry_of<nb::list>(given, "views");
  for (const nb::handle matrix : matrices) {
    const std::size_t view = data.views.size();
    const std::string name = concat("view ", view + 1);
    const bool distances =
        view < settings.view_kinds.size() && settings.view_kinds[view] == "distance";
    data.views.push_back({matrices.size() > 1 ? name : "X", name, copy_matrix(matrix, distances)});
  }
  naming_file(data.name, [&] {
    count_points(data.views, settings);
    drop_absent_rows(data.views, settings);
  });
  return data;
}

/// Only the options of one table of a study file. Nothing if they all have their defaults.
std::optional<Settings> options_for(Places table, const Settings& all) {
  std::optional<Settings> part;
  for (const Option& option : options_in(table)) {
    if (const OptionValue value = option.field.get(all); value != option.first_value()) {
      Settings& settings = part ? *part : part.emplace();
      settings.speller = as_study_argument;
      option.field.set(settings, value);
    }
  }
  return part;
}

void read_estimator(const nb::dict& given, MethodSpec& method) {
  Settings all = read_parameters(entry_of<nb::dict>(given, "parameters"));
  choose_default_method(all);
  method.config = catalogue_config(options_for(used_in::study_method, all).value_or(Settings()),
                                   entry_of<std::vector<ChosenPart>>(given, "parts"));
  method.graph = options_for(used_in::study_graph, all);
  if (std::optional<Settings> learner = options_for(used_in::study_learner, all)) {
    if (all.command == Command::cluster) {
      learner->learner = LearnerKind::ncut;
    }
    resolve_learner(*learner);
    method.learner = {enum_name(learner->learner.value_or(LearnerKind::ncut)), *learner};
  }
}

/// Python names each class by its code.
nb::object export_known(const std::optional<Labels>& known) {
  if (!known) {
    return nb::none();
  }
  arma::ivec codes = codes_of_labels(*known);
  codes.transform([&](arma::sword code) -> arma::sword {
    return code < 0 ? code : std::stoll(known->class_names()[code]);
  });
  return export_vector(std::move(codes));
}

OutsideAnswer ask_python(nb::handle function, const OutsideTrial& trial) {
  const DataSpec& data = trial.data;
  std::vector<Dataset> aligned = data.aligned_views();
  const std::string form = data.became_graph
                               ? "made graph"
                               : enum_name(aligned.front().kind.value_or(DataKind::features));
  const nb::gil_scoped_acquire with_gil;
  nb::list views;
  for (Dataset& view : aligned) {
    views.append(view.is_sparse() ? export_matrix(view.sparse_values)
                                  : export_matrix(std::move(view.values)));
  }
  const auto reply = nb::cast<nb::dict>(function(
      data.name, views, form, data.classes(), trial.seed, export_known(trial.known),
      export_vector(arma::conv_to<arma::ivec>::from(data.positions())),
      data.pairs ? nb::cast(std::pair(data.pairs->same, data.pairs->different)) : nb::none()));
  if (reply.contains("error")) {
    throw std::runtime_error(entry_of<std::string>(reply, "error"));
  }
  OutsideAnswer answer{GraphMatrix(), entry_of<double>(reply, "seconds"),
                       entry_of<Texts>(reply, "warnings")};
  if (reply.contains("labels")) {
    answer.found = labels_of_codes(reply["labels"]);
  } else {
    answer.found =
        copy_matrix(reply["graph"]).visit([](const auto& matrix) { return GraphMatrix(matrix); });
  }
  return answer;
}

MethodSpec method_of_request(const nb::dict& given) {
  MethodSpec method{.family = entry_of<std::string>(given, "name"),
                    .setting = entry_of<std::string>(given, "setting"),
                    .place_in_sweep = entry_of<std::size_t>(given, "place"),
                    .picks = picks_named(entry_of<Texts>(given, "picks")),
                    .swept = entry_of<Swept>(given, "swept")};
  method.place = method.name() + ": ";
  if (given.contains("function")) {
    method.outside = std::bind_front(ask_python, nb::handle(given["function"]));
    method.description = entry_of<std::string>(given, "description");
  } else {
    naming_file(method.name(), [&] { read_estimator(given, method); });
  }
  method.config.version = entry_of<std::string>(given, "version");
  return method;
}

Protocol protocol_of_request(const nb::dict& request) {
  Protocol protocol{.trials = entry_of<std::size_t>(request, "trials"),
                    .seed = entry_of<std::uint64_t>(request, "seed"),
                    .restarts = entry_of<std::size_t>(request, "restarts")};
  const auto labels = entry_of<std::optional<std::vector<double>>>(request, "labels");
  protocol.labels = labels.value_or(protocol.labels);
  protocol.learners = {labels ? "adaptive" : "ncut"};
  auto amounts = entry_of<std::map<std::string, std::vector<double>>>(request, "vary");
  for (const VariationKind& kind : variation_kinds) {
    protocol.vary.*kind.amounts = amounts[std::string(kind.key)];
  }
  return protocol;
}

Design ablation_of_request(const nb::dict& request, std::deque<DataSpec> data) {
  const MethodSpec whole = method_of_request(entry_of<nb::dict>(request, "ablated"));
  Design design = design_of(
      ablation_of(whole.config, entry_of<Texts>(request, "terms"),
                  entry_of<bool>(request, "leave_one_out"), entry_of<Texts>(request, "radii")),
      std::move(data), protocol_of_request(request), false);
  design.graphs.front().settings = whole.graph.value_or(Settings());
  design.graphs.front().place = whole.place;
  design.learners.front() = whole.learner.value_or(design.learners.front());
  return design;
}

Design comparison_of_request(const nb::dict& request, std::deque<DataSpec> data) {
  Design design{
      .presentation = {.title = "Study",
                       .baseline = entry_of<std::optional<std::string>>(request, "baseline")},
      .protocol = protocol_of_request(request),
      .data = std::move(data),
      .graphs = {{"default"}}};
  design.learners = learners_named(design.protocol.learners);
  for (const nb::handle method : entry_of<nb::list>(request, "methods")) {
    design.methods.push_back(method_of_request(nb::cast<nb::dict>(method)));
  }
  return design;
}

}  // namespace

std::string as_study_argument(const OptionName& option) {
  if (option.name == "kind" || option.name == "view-kinds" || option.name == "missing") {
    const std::string value = option.value.empty() ? "..." : concat('\'', option.value, '\'');
    return concat("Data(X, y, ", option.name == "missing" ? "missing=" : "kind=", value, ')');
  }
  if (option.name == "leave-one-out" || option.name == "sweep-radius") {
    return option.name == "leave-one-out" ? "leave_one_out=True" : "radii=";
  }
  return as_parameter(option);
}

Design design_of_request(const nb::dict& request) {
  std::deque<DataSpec> data;
  for (const nb::handle one : entry_of<nb::list>(request, "datasets")) {
    data.push_back(data_of_request(nb::cast<nb::dict>(one)));
  }
  Design design = request.contains("ablated") ? ablation_of_request(request, std::move(data))
                                              : comparison_of_request(request, std::move(data));
  Presentation& presentation = design.presentation;
  presentation.title =
      entry_of<std::optional<std::string>>(request, "title").value_or(presentation.title);
  presentation.metrics = entry_of<Texts>(request, "metrics");
  return design;
}

}  // namespace gramsmith::detail

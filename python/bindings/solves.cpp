#include <nanobind/stl/pair.h>

#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/one_triangle.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/projections/nearest.hpp>

#include "watcher.hpp"

namespace gramsmith::detail {
namespace {

/// A result with its multipliers, for a warm start.
struct Resumable {
  std::shared_ptr<const Learned> learned;
};

/// The command line's notes are not shown; its warnings are returned.
struct Silence {
  mutable std::ostringstream text;
  Console console{text, text};
};

template <class AnyResult>
nb::dict common_fields(const AnyResult& result) {
  nb::list sets;
  for (const SetReport& set : result.constraints()) {
    sets.append(
        nb::make_tuple(set.name, set.violation, set.multiplier_norm, set.seconds, set.active));
  }
  nb::dict fields;
  fields["status"] = to_string(result.status());
  fields["objective"] = result.objective();
  fields["error_estimate"] = result.error_estimate();
  fields["iterations"] = result.iterations();
  fields["seconds"] = result.seconds();
  fields["constraints"] = sets;
  fields["warnings"] = result.warnings();
  return fields;
}

/// The fields of a result's class in Python. Their arrays share the ownership of `learned`.
nb::dict export_result(const std::shared_ptr<const Learned>& learned) {
  if (const auto* rounds = std::get_if<AlternatingResult>(learned.get())) {
    nb::dict fields = common_fields(*rounds);
    fields["graph"] = rounds->sparse() != nullptr
                          ? nb::object(export_matrix(arma::sp_mat(*rounds->sparse())))
                          : share_matrix(rounds->graph(), learned);
    if (rounds->kernel().is_empty()) {
      fields["components"] = rounds->components();
      fields["has_k_components"] = rounds->has_k_components();
      fields["directed"] = rounds->directed();
    } else {
      fields["kernel"] = share_matrix(rounds->kernel(), learned);
    }
    fields["weights"] = export_vector(rounds->weights());
    fields["alpha"] = rounds->alpha();
    return fields;
  }
  const auto& result = std::get<Result>(*learned);
  const auto& factored = result.factored();
  nb::dict fields = common_fields(result);
  if (result.sparse() != nullptr) {
    fields["graph"] = export_matrix(arma::sp_mat(*result.sparse()));
  } else {
    fields["graph"] =
        factored ? nb::cast(FactoredGraph(*factored)) : share_matrix(result.graph(), learned);
  }
  fields["directed"] = result.directed();
  fields["factor"] =
      result.factor().n_rows == 0 ? nb::none() : share_matrix(result.factor(), learned);
  fields["lower_bound"] = nb::cast(result.lower_bound());
  fields["relative_gap"] = nb::cast(result.relative_gap());
  fields["algorithm"] = to_string(result.algorithm());
  fields["rank"] = nb::cast(result.rank());
  fields["conflict"] = result.conflict();
  return fields;
}

nb::dict outcome_of(const std::shared_ptr<const Learned>& learned,
                    const std::vector<std::string>& warnings) {
  nb::dict outcome;
  const bool solved = !std::holds_alternative<std::monostate>(*learned);
  outcome["result"] = solved ? nb::object(export_result(learned)) : nb::none();
  outcome["warnings"] = warnings;
  return outcome;
}

/// A stored zero is then a neighbour.
bool takes_distances(const Method& method) { return method.has_set(Nearest::name); }

nb::dict forge_matrix(nb::handle matrix, const std::vector<ChosenPart>& parts,
                      const nb::dict& parameters, nb::handle callback, const Resumable* start) {
  Settings settings = read_parameters(parameters);
  const Method method = chosen_method(settings, parts);
  resolve_method(settings, method);
  const bool is_sparse = nb::isinstance<nb::tuple>(matrix);
  const Grid grid = is_sparse ? Grid() : nb::cast<Grid>(matrix);
  const auto view = settings.directed ? copy_grid : borrow_symmetric;
  const arma::mat borrowed = is_sparse ? arma::mat() : view(grid);
  // The caller's array must stay as it is.
  arma::mat mirrored = !settings.directed && is_one_triangle(borrowed) ? borrowed : arma::mat();
  arma::sp_mat sparse = is_sparse ? copy_sparse(matrix, takes_distances(method)) : arma::sp_mat();
  const auto note =
      is_sparse && !settings.directed ? mirror_triangle(sparse) : mirror_triangle(mirrored);
  const GraphMatrix graph = is_sparse
                                ? GraphMatrix::borrow(sparse)
                                : GraphMatrix::borrow(mirrored.is_empty() ? borrowed : mirrored);
  const Input nothing;
  const MethodInput input{graph, nothing.kernels, graph.size(), nothing.names, nothing.known};
  const Watcher watcher(callback);
  const StepWatcher steps = watcher.watch_steps();
  const auto learned = without_gil([&] {
    const Silence silence;
    measure_radius(graph, settings);
    return std::make_shared<const Learned>(
        method.run(input, settings, watcher, silence.console,
                   start != nullptr ? start->learned.get() : nullptr));
  });
  std::vector<std::string> warnings = warnings_of(*learned, settings);
  if (note) {
    warnings.insert(warnings.begin(), *note);
  }
  nb::dict outcome = outcome_of(learned, warnings);
  outcome["resumable"] = Resumable{learned};
  return outcome;
}

/// What the command of the same name would find, on arrays in place of files.
class Fit {
 public:
  Fit(const nb::list& matrices, const nb::dict& parameters, nb::handle known, nb::handle pairs)
      : settings_(read_parameters(parameters)) {
    settings_.predicts = true;
    if (const auto note = choose_default_method(settings_)) {
      input_.warnings.push_back(*note);
    }
    for (const nb::handle matrix : matrices) {
      const std::string name = concat("view ", views_.size() + 1);
      const bool distances = views_.size() < settings_.view_kinds.size()
                                 ? settings_.view_kinds[views_.size()] == "distance"
                                 : settings_.kind == DataKind::distance;
      views_.push_back({matrices.size() > 1 ? name : "X", name, copy_matrix(matrix, distances)});
    }
    if (!pairs.is_none()) {
      auto [same, different] = nb::cast<std::pair<std::vector<Pair>, std::vector<Pair>>>(pairs);
      input_.pairs = {std::move(same), std::move(different)};
      settings_.pairs = "pairs";
    }
    if (!known.is_none()) {
      input_.known =
          labels_of_codes(known, nb::cast<std::vector<std::string>>(parameters["class_names"]));
      settings_.labels = "y";
    }
  }

  void run(const std::vector<ChosenPart>& parts, const Watcher& watcher) {
    const Method method = chosen_method(settings_, parts);
    resolve_method(settings_, method);
    if (settings_.command == Command::classify) {
      resolve_learner(settings_);
    }
    build(method);
    watcher.answer_signals();
    if (settings_.max_clusters) {
      choose_cluster_count(*settings_.max_clusters, input_, settings_, silence_.console);
    }
    learned_ = learn_graph(method, input_, settings_, watcher, silence_.console);
    add_warnings(warnings_of(learned_, settings_));
    if (status_of(learned_) == Status::infeasible) {
      reject(input_.warnings.back());
    }
    watcher.answer_signals();
    answer();
  }

  nb::dict export_outcome() && {
    const bool unsolved = std::holds_alternative<std::monostate>(learned_);
    if (auto* result = std::get_if<Result>(&learned_)) {
      // An estimator makes no warm start.
      ResultData data = take_data(std::move(*result));
      data.multipliers.clear();
      data.factored_state.reset();
      learned_ = Result(std::move(data));
    }
    nb::dict outcome =
        outcome_of(std::make_shared<const Learned>(std::move(learned_)), input_.warnings);
    if (settings_.keep_edges) {
      outcome["graph"] = export_matrix(strongest_);
    } else if (unsolved) {
      outcome["graph"] =
          input_.graph.modify([](auto& graph) { return export_matrix(std::move(graph)); });
    }
    outcome["codes"] = export_vector(std::move(codes_));
    outcome["scores"] = export_matrix(std::move(scores_));
    outcome["confidence"] = export_vector(std::move(confidence_));
    outcome["n_clusters"] = nb::cast(settings_.clusters);
    outcome["standardized"] = settings_.standardize == true;
    outcome["kernel_names"] = input_.kernels.names();
    outcome["metrics"] = export_metrics();
    nb::list estimates;
    nb::list points;
    std::vector<double> weights;
    for (const ViewRecord& view : input_.views) {
      if (settings_.fills_missing()) {
        estimates.append(export_codes(view.estimates));
      }
      points.append(export_vector(arma::conv_to<arma::ivec>::from(view.points)));
      weights.push_back(view.weight);
    }
    outcome["estimates"] = estimates;
    outcome["view_points"] = points;
    outcome["view_weights"] = weights;
    return outcome;
  }

 private:
  void build(const Method& method) {
    count_points(views_, settings_);
    drop_absent_rows(views_, settings_);
    input_.points = points_in(views_);
    resolve_input(views_, settings_, method.needs.kernels);
    const InputForm form =
        affordable_form(views_, settings_, input_form(settings_, method), method.matrices());
    require_room_for_factor(settings_, method, input_.points);
    build_input(std::move(views_), settings_, form, silence_.console, input_);
    add_warnings(input_.notes);
  }

  void answer() {
    if (settings_.command == Command::cluster && settings_.clusters) {
      Clustering cut = find_clusters(*settings_.clusters, learned_, input_, settings_);
      add_warnings(cut.warnings);
      codes_ = cut.signed_clusters();
      scores_ = std::move(cut.embedding);
    } else if (settings_.command == Command::classify && input_.known) {
      Classification found = find_labels(*input_.known, learned_, input_, settings_);
      add_warnings(found.warnings);
      codes_ = codes_of_labels(found.labels);
      scores_ = std::move(found.scores);
      confidence_ = std::move(found.confidence);
    } else if (const auto count = settings_.keep_edges) {
      strongest_ = strongest_edges_of(learned_, input_.graph, *count);
    }
  }

  /// A list for each view.
  nb::list export_metrics() {
    nb::list views;
    std::size_t next = 0;
    for (const ViewRecord& view : input_.views) {
      nb::list metrics;
      for (; next < view.mapped_end; ++next) {
        metrics.append(export_mapped_points(std::move(input_.mapped[next])));
      }
      views.append(metrics);
    }
    return views;
  }

  void add_warnings(const std::vector<std::string>& more) {
    std::ranges::copy(more, std::back_inserter(input_.warnings));
  }

  Settings settings_;
  Silence silence_;
  std::deque<View> views_;
  Input input_;
  Learned learned_;
  arma::ivec codes_;
  arma::mat scores_;
  arma::vec confidence_;
  arma::sp_mat strongest_;
};

nb::dict fit_matrices(const nb::list& matrices, const std::vector<ChosenPart>& parts,
                      const nb::dict& parameters, nb::handle callback, nb::handle known,
                      nb::handle pairs) {
  Fit fit(matrices, parameters, known, pairs);
  const Watcher watcher(callback);
  const StepWatcher steps = watcher.watch_steps();
  without_gil([&] { fit.run(parts, watcher); });
  return std::move(fit).export_outcome();
}

bool takes_labels(const std::vector<ChosenPart>& parts, const nb::dict& parameters) {
  Settings settings = read_parameters(parameters);
  choose_default_method(settings);
  const Needs needs = chosen_method(settings, parts).needs;
  return needs.labels || (needs.kernels && !settings.clusters);
}

}  // namespace

void bind_solves(nb::module_& module) {
  const nb::class_<Resumable> resumable(module, "Resumable");
  module.def("takes_labels", takes_labels);
  module.def("forge", forge_matrix, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  module.def("fit", fit_matrices, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg().none());
}

}  // namespace gramsmith::detail

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/input_steps.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/graphs/one_triangle.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith::detail {
namespace {

std::optional<std::string> check_features(const Dataset& data, const Settings& settings) {
  if (data.rows() > 1 && data.visit([](const auto& matrix) { return matrix.is_symmetric(); })) {
    return settings.spell("the features are a symmetric matrix; for a graph, see ",
                          OptionName{"kind"});
  }
  return std::nullopt;
}

/// Returns warnings.
std::vector<std::optional<std::string>> check_similarities(Dataset& data, const Settings& settings,
                                                           InputForm form) {
  bool suspect = data.is_sparse() && looks_like_neighbor_list(data.sparse_values);
  std::optional<std::string> asymmetry;
  if (form == InputForm::sparse_graph) {
    require_square(data.sparse_values, "a similarity matrix");
    asymmetry = settings.keeps_direction() ? asymmetry : symmetrize(data.sparse_values);
  } else {
    if (data.is_sparse()) {
      data.values = densify(std::exchange(data.sparse_values, {}));
    }
    require_square(data.values, "a similarity matrix");
    asymmetry = settings.keeps_direction() ? asymmetry : symmetrize(data.values);
    suspect = suspect || (settings.kind != DataKind::edges && looks_like_distances(data.values));
  }
  if (suspect) {
    return {asymmetry, settings.spell("the matrix looks like distances; if it is, use ",
                                      OptionName{"kind", "distance"})};
  }
  return {asymmetry};
}

}  // namespace

void check_view(View& view, bool alone, const Settings& settings, InputForm form,
                const Console& console, Input& input) {
  Dataset& data = view.data;
  const std::string prefix = alone ? "" : view.source + ": ";
  std::vector<std::optional<std::string>> warnings;
  ViewRecord& record = input.views.emplace_back(
      ViewRecord{view.name, {}, 0.0, 0, {}, data.column_names, data.first_index});
  if (settings.fills_missing()) {
    record.estimates = fit_empty_cells(data, settings.model || settings.predicts);
    warnings.push_back(fill_empty_cells(record.estimates, data));
    view.copies.reset();
  }
  if (is_features(settings)) {
    warnings.push_back(check_features(data, settings));
  } else {
    // A published method takes a similarity, but a user's own model may be about one-way edges.
    const bool is_directed =
        settings.keeps_direction() && is_similarity(settings) && !settings.has_named_method();
    if (const auto note = is_directed ? std::nullopt : mirror_triangle(data)) {
      console.err << "note: " << input.notes.emplace_back(prefix + *note) << '\n';
    }
    warnings = is_similarity(settings) ? check_similarities(data, settings, form)
                                       : std::vector{check_distances(data)};
    if (is_directed && data.visit([](const auto& matrix) { return is_one_triangle(matrix); })) {
      warnings.emplace_back("only one triangle is filled, and it is taken as one-way edges");
    }
  }
  for (const auto& warning : warnings) {
    if (warning) {
      warn(prefix + *warning, console, input);
    }
  }
  if (!settings.fuses_jointly()) {
    put_in_order(view, !is_features(settings));
  }
  record.points = view.points;
}

}  // namespace gramsmith::detail

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/input_steps.hpp>
#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/lists.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {
namespace {

void add_share(PointMatrix of_view, std::size_t views, PointMatrix& mean) {
  of_view.values /= static_cast<double>(views);
  if (mean.values.is_empty()) {
    mean = std::move(of_view);
  } else {
    mean.values += of_view.values;
  }
}

/// Adds the view to `input`'s graph, and to `points` if the method takes such a matrix.
void add_view(View& view, std::size_t views, const Settings& settings, InputForm form,
              const Console& console, Input& input, PointMatrix& points) {
  check_view(view, views == 1, settings, form, console, input);
  note_copies(view, settings, input);
  const std::size_t first_metric = input.mapped.size();
  GraphMatrix earlier = std::exchange(input.graph, GraphMatrix());
  add_graph(view, settings, form, input);
  const auto metrics = std::span(input.mapped).subspan(first_metric);
  add_list(view.data, metrics, input.graph, settings, input);
  if (earlier.size() > 0) {
    input.graph.modify([&]<class Matrix>(Matrix& graph) { graph += earlier.writable<Matrix>(); });
  }
  if (is_point_matrix(form) && !is_similarity(settings)) {
    add_share(point_matrix_of_view(view.data, metrics, settings, form, views), views, points);
  }
  if (const auto codes = describe_codes(view.data, metrics)) {
    warn(settings.spell(views == 1 ? "" : view.source + ": ", *codes), console, input);
  }
  input.views.back().weight = 1.0 / static_cast<double>(views);
  input.views.back().mapped_end = input.mapped.size();
}

/// Returns the joint coordinates.
arma::mat build_joint_graph(std::deque<View>& views, const Settings& settings,
                            const Console& console, Input& input) {
  std::vector<GraphMatrix> graphs;
  PointMatrix unused;
  for (View& view : views) {
    const Settings own = settings_of_view(settings, graphs.size());
    const bool is_sparse = own.neighbors || (is_similarity(own) && view.data.is_sparse());
    naming_file(view.source, [&] {
      add_view(view, views.size(), own,
               is_sparse ? InputForm::sparse_graph : InputForm::dense_graph, console, input,
               unused);
    });
    view.data = {};
    if (const auto warning =
            input.graph.modify([](auto& matrix) { return drop_negative_weights(matrix); })) {
      warn(concat(view.source, ": ", *warning), console, input);
    }
    graphs.push_back(std::exchange(input.graph, GraphMatrix()));
  }
  return fuse_graphs(views, std::move(graphs), settings, input);
}

/// Returns the mean of the views' point matrices, if the method takes one.
PointMatrix build_mean_graph(std::deque<View>& views, const Settings& settings, InputForm form,
                             const Console& console, Input& input) {
  PointMatrix points;
  for (View& view : views) {
    naming_file(view.source,
                [&] { add_view(view, views.size(), settings, form, console, input, points); });
  }
  if (views.size() > 1) {
    input.graph.modify([&](auto& sum) { sum /= static_cast<double>(views.size()); });
  }
  keep_distances(std::move(views.front().data), settings, input);
  return points;
}

}  // namespace

void build_graph(std::deque<View>& views, const Settings& settings, InputForm form,
                 const Console& console, Input& input) {
  PointMatrix points;
  arma::mat coordinates;
  if (settings.fuses_jointly()) {
    coordinates = build_joint_graph(views, settings, console, input);
    keep_joint_distances(coordinates, settings, input);
  } else {
    points = build_mean_graph(views, settings, form, console, input);
    keep_network(settings, input);
  }
  if (input.pairs) {
    guide_graph(coordinates, settings, input);
  }
  finish_lists(coordinates, settings, input);
  if (form != InputForm::sparse_graph) {
    input.graph = input.graph.to_dense();
  }
  input.description += settings.standardize == true ? ", standardised" : "";
  if (is_point_matrix(form)) {
    if (is_similarity(settings)) {
      points = point_matrix_of_similarity(input.graph.dense(), form);
    }
    input.point_matrix = GraphMatrix(std::move(points.values));
    input.description += concat("; ", name_of_matrix(form), " from ", points.source);
  } else if (settings.affinity) {
    input.description += "; " + describe_affinity(settings, input);
  }
  if (settings.fusion) {
    input.description += settings.fusion == Fusion::mean ? "; their mean" : "; their joint graph";
  }
  if (const auto warning = describe_low_recall(input.recall)) {
    warn(*warning, console, input);
  }
}

}  // namespace gramsmith::detail

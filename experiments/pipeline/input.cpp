#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/input_steps.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/text.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>

namespace gramsmith::detail {
namespace {

std::string describe_size(const std::deque<View>& views) {
  const Dataset& first = views.front().data;
  return views.size() > 1 ? concat(views.size(), " matrices of ", points_in(views), " points")
                          : concat(first.rows(), " by ", first.columns());
}

}  // namespace

const Copies& View::copies_of_rows() {
  return copies ? *copies : copies.emplace(data.visit([](const auto& matrix) {
    return copies_among_rows(matrix);
  }));
}

std::vector<MappedPoints> Input::metrics_of(std::size_t view) const {
  const auto end_of = [&](std::size_t index) {
    return mapped.begin() + static_cast<std::ptrdiff_t>(views[index].mapped_end);
  };
  return {view == 0 ? mapped.begin() : end_of(view - 1), end_of(view)};
}

void warn(const std::string& warning, const Console& console, Input& input) {
  console.err << "warning: " << warning << '\n';
  input.warnings.push_back(warning);
}

arma::uword count_points(const std::deque<View>& views, const Settings& settings) {
  const arma::uword points = points_in(views);
  const auto whole =
      std::ranges::find_if(views, [](const View& view) { return view.points.is_empty(); });
  const View& first = whole != views.end() ? *whole : views.front();
  for (const View& view : views) {
    if (view.points.is_empty() && view.data.rows() != first.data.rows()) {
      reject("the inputs differ in size: ", view.source, " has ", view.data.rows(), " rows and ",
             first.source, " has ", first.data.rows(),
             "; to join them by id, give each of them the ids of its rows");
    }
  }
  naming_file(first.source, [&] {
    require_within_sparse_limit(points);
    require_cluster_count(settings.clusters.value_or(1), points);
  });
  return points;
}

void resolve_input(const std::deque<View>& views, Settings& settings, bool as_kernels) {
  resolve_kinds(views, settings, as_kernels);
  if (settings.fills_missing() && !is_features(settings)) {
    reject(OptionName{"missing", "fill"}, " applies to features only, but the input was taken as ",
           is_similarity(settings) ? "a similarity" : "distances",
           ", where no cell may be empty or NaN; see ", OptionName{"kind"});
  }
  if (settings.traits().takes_correlations && !is_similarity(settings) && !settings.affinity) {
    reject(settings.method_option(), " repairs a square matrix of correlations, but the input was ",
           "taken as ", is_features(settings) ? "features" : "distances",
           "; compute the correlations first, or see ", OptionName{"kind"});
  }
  resolve_affinity(settings, as_kernels);
  resolve_fusion(views, settings, as_kernels);
}

// A bank has twelve kernels at most.
double input_matrices(const std::deque<View>& views, const Settings& settings, bool as_kernels) {
  const auto densified = static_cast<double>(
      is_features(settings) ? 0 : std::ranges::count_if(views, &Dataset::is_sparse, &View::data));
  if (is_similarity(settings)) {
    return densified;
  }
  return densified + (as_kernels ? 12.0 * static_cast<double>(views.size()) : 1.0);
}

void build_input(std::deque<View> views, Settings& settings, InputForm form, const Console& console,
                 Input& input) {
  const DataKind kind = settings.kind.value_or(DataKind::features);
  describe_views(views, input.names, settings, console);
  if (is_list(form)) {
    form = gives_sparse_graph(views, settings) ? InputForm::sparse_graph : InputForm::dense_graph;
  }
  input.description =
      concat(settings.view_kinds.empty() ? enum_name(kind) : "views of several kinds", ", ",
             describe_size(views));
  if (form == InputForm::kernels) {
    build_kernels(views, settings, console, input);
  } else {
    build_graph(views, settings, form, console, input);
  }
  if (form == InputForm::dense_graph || form == InputForm::sparse_graph) {
    if (const auto isolated = describe_graph(
            settings.keeps_direction() ? symmetric_part_of(input.graph) : input.graph, input.names,
            console)) {
      warn(*isolated, console, input);
    }
  }
  if (input.facts.copies && settings.clusters) {
    require_distinct_points(*settings.clusters, input.facts.copies->originals.n_elem);
  }
}

InputForm affordable_form(const std::deque<View>& views, const Settings& settings, InputForm form,
                          double method_matrices) {
  const bool as_kernels = form == InputForm::kernels;
  const arma::uword points = points_in(views);
  if ((is_point_matrix(form) || is_of_each_view(form)) && settings.fuses_jointly()) {
    reject(settings.method_option(),
           is_point_matrix(form) ? " takes no graph" : " weighs the views itself", ", so it needs ",
           OptionName{"fusion", "mean"}, ", and views of one kind and of the same points");
  }
  if (settings.pairs && (as_kernels || is_point_matrix(form))) {
    reject(OptionName{"pairs"}, " change a graph, and ", settings.method_option(), " takes none");
  }
  if (settings.pairs && is_of_each_view(form)) {
    reject(OptionName{"pairs"}, " change one graph, and ", settings.method_option(),
           " takes several");
  }
  if (is_list(form) && gives_sparse_graph(views, settings)) {
    return form;
  }
  if (form == InputForm::sparse_graph && !gives_sparse_graph(views, settings)) {
    form = InputForm::dense_graph;
  }
  if (form != InputForm::sparse_graph) {
    try {
      require_within_limit(points);
      require_memory(points, method_matrices + input_matrices(views, settings, as_kernels));
    } catch (const InputError& error) {
      reject(error, "; on a neighbour graph or a sparse file, the methods nlk, nlk-semi, ",
             "nlk-factor, can, clr, swmc, gmc and none need no dense matrix");
    }
  } else if (settings.kind == DataKind::distance &&
             !std::ranges::all_of(views, &Dataset::is_sparse, &View::data)) {
    require_memory(points, input_matrices(views, settings, as_kernels));
  }
  return form;
}

}  // namespace gramsmith::detail

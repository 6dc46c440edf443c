#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/input.hpp>
#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/lists.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/text.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/kernel_bank.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>

namespace gramsmith::detail {
namespace {

/// The full bank keeps only each point's direction, which says little in one or two columns.
constexpr arma::uword least_columns_for_directions = 3;

bool is_features(const Settings& settings) { return settings.kind == DataKind::features; }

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

/// Counts and tf-idf, whose zeros mean something that centring would destroy.
bool holds_counts(const Dataset& data) {
  const auto nonzeros = static_cast<arma::uword>(
      std::ranges::count_if(data.values, [](double value) { return value != 0.0; }));
  return data.is_sparse() || (data.values.min() >= 0.0 && 10 * nonzeros <= data.values.n_elem);
}

/// Returns whether the view was standardised.
bool add_kernels(View& view, bool alone, const Settings& settings, KernelList& kernels) {
  if (is_similarity(settings)) {
    kernels.add(alone ? "kernel 1" : view.name, std::move(view.data.values));
    return false;
  }
  const bool features = is_features(settings);
  const bool standardize = features && settings.standardize.value_or(!holds_counts(view.data));
  const std::string prefix = alone ? "" : view.name + ": ";
  if (!features) {
    if (view.data.is_sparse()) {
      reject("a bank of kernels needs the distances of all pairs, but only those of neighbours ",
             "are listed; choose a method other than SMKL");
    }
    kernels.append(gaussian_bank(view.data.values), prefix);
  } else if (view.data.columns() < least_columns_for_directions) {
    const arma::mat points = std::move(view.data).dense();
    kernels.append(
        gaussian_bank(pairwise_distances(standardize ? gramsmith::standardize(points) : points)),
        prefix);
  } else if (view.data.is_sparse() && !standardize) {
    kernels.append(kernel_bank(view.data.sparse_values), prefix);
  } else {
    kernels.append(kernel_bank(std::move(view.data).dense(), {standardize}), prefix);
  }
  return standardize;
}

std::string describe_size(const std::deque<View>& views) {
  const Dataset& first = views.front().data;
  return views.size() > 1 ? concat(views.size(), " matrices of ", points_in(views), " points")
                          : concat(first.rows(), " by ", first.columns());
}

/// Records the view. Refuses one that is not of its kind, and repairs one that nearly is.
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
    const bool is_directed = settings.keeps_direction() && is_similarity(settings);
    if (const auto note = is_directed ? std::nullopt : mirror_triangle(data)) {
      console.err << "note: " << input.notes.emplace_back(prefix + *note) << '\n';
    }
    warnings = is_similarity(settings) ? check_similarities(data, settings, form)
                                       : std::vector{check_distances(data)};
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

void build_kernels(std::deque<View>& views, Settings& settings, const Console& console,
                   Input& input) {
  const bool features = is_features(settings);
  std::size_t standardized = 0;
  for (View& view : views) {
    naming_file(view.source, [&] {
      check_view(view, views.size() == 1, settings, InputForm::kernels, console, input);
      note_copies(view, settings, input);
      standardized += add_kernels(view, views.size() == 1, settings, input.kernels) ? 1 : 0;
      input.views.back().weight = 1.0 / static_cast<double>(views.size());
    });
  }
  if (features && standardized % views.size() == 0) {
    settings.standardize = standardized > 0;
    input.description += standardized > 0 ? ", standardised" : ", not standardised";
  } else if (features) {
    input.description += concat(", ", standardized, " of them standardised");
  }
  if (!is_similarity(settings)) {
    input.description += concat("; bank of ", input.kernels.size(), " kernels");
  }
}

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

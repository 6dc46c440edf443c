#include <algorithm>
#include <cmath>
#include <iterator>

#include <gramsmith/experiments/pipeline/input_summary.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/learners/fusion/view_fusion.hpp>

namespace gramsmith::detail {
namespace {

void drop_empty_rows(View& view, bool may_be_graph) {
  arma::mat& values = view.data.values;
  arma::umat is_filled(arma::size(values));
  std::ranges::transform(values, is_filled.begin(), [](double cell) { return !std::isnan(cell); });
  arma::uvec has_value = arma::any(is_filled, 1);
  const bool is_graph = may_be_graph && values.is_square();
  if (is_graph) {
    has_value = has_value || arma::any(is_filled).t();
  }
  const arma::uvec kept = arma::find(has_value);
  if (kept.is_empty()) {
    reject(view.source, " holds no value");
  }
  if (kept.n_elem < values.n_rows) {
    values = is_graph ? arma::mat(values(kept, kept)) : arma::mat(values.rows(kept));
    view.points = view.points.is_empty() ? kept : arma::uvec(view.points(kept));
  }
}

/// Edges and kernels are similarities.
DataKind family_of(DataKind kind) {
  return kind == DataKind::features || kind == DataKind::distance ? kind : DataKind::similarity;
}

DataKind kind_of_view(const View& view, bool alone) {
  try {
    return naming_file(view.source, [&] { return infer_kind(view.data); });
  } catch (const InputError& error) {
    if (alone) {
      throw;
    }
    reject(error, "; if the views differ in kind, list them in ", OptionName{"view-kinds"});
  }
}

std::vector<DataKind> kinds_of(const std::deque<View>& views, const Settings& settings) {
  const Texts& given = settings.view_kinds;
  if (!given.empty() && given.size() != views.size()) {
    reject(OptionName{"view-kinds"}, " lists ", counted(given.size(), "kind"), " for ",
           counted(views.size(), "view"));
  }
  std::vector<DataKind> kinds;
  for (const View& view : views) {
    const DataKind kind = given.empty()
                              ? kind_of_view(view, views.size() == 1)
                              : enum_named<DataKind>(lower_case(given[kinds.size()]), "kind");
    // "edges" tells the form of a file, whose weights may still be distances.
    const bool lists_distances = kind == DataKind::edges && view.data.kind == DataKind::distance;
    kinds.push_back(lists_distances ? DataKind::distance : kind);
  }
  return kinds;
}

/// Why the views have no mean, if they have none.
std::optional<std::string> why_no_mean(const std::deque<View>& views, const Settings& settings) {
  for (std::size_t index = 0; index < views.size(); ++index) {
    const View& view = views[index];
    if (view.data.rows() < points_in(views)) {
      return concat(view.source, " has ", view.data.rows(), " of the ", points_in(views),
                    " points");
    }
    if (!settings.view_kinds.empty() && settings.view_kinds[index] != settings.view_kinds.front()) {
      return concat(views.front().source, " was taken as ", settings.view_kinds.front(), " and ",
                    view.source, " as ", settings.view_kinds[index]);
    }
  }
  return std::nullopt;
}

}  // namespace

void drop_absent_rows(std::deque<View>& views, const Settings& settings) {
  if (views.size() < 2) {
    return;
  }
  arma::uvec is_held(points_in(views));
  for (std::size_t index = 0; index < views.size(); ++index) {
    View& view = views[index];
    if (view.data.values.has_nan()) {
      drop_empty_rows(view, index < settings.view_kinds.size()
                                ? lower_case(settings.view_kinds[index]) != "features"
                                : settings.kind != DataKind::features);
    }
    is_held(view.points.is_empty() ? indices_below(view.data.rows()) : view.points).ones();
  }
  if (!arma::all(is_held)) {
    reject("row ", is_held.index_min() + 1, " is empty in every view");
  }
}

void put_in_order(View& view, bool is_graph) {
  if (view.points.is_empty()) {
    return;
  }
  const arma::sp_mat placing = identity_columns(std::exchange(view.points, {}), view.data.rows());
  const auto place = [&](auto& matrix) {
    matrix = placing * matrix;
    if (is_graph) {
      matrix = matrix * placing.t();
    }
  };
  view.data.is_sparse() ? place(view.data.sparse_values) : place(view.data.values);
  view.copies.reset();
}

arma::uword points_in(const std::deque<View>& views) {
  arma::uword count = 0;
  for (const View& view : views) {
    count = std::max(count, view.points.is_empty() ? view.data.rows() : view.points.max() + 1);
  }
  return count;
}

void resolve_kinds(const std::deque<View>& views, Settings& settings, bool as_kernels) {
  const bool has_distances = std::ranges::any_of(
      views, [](const View& view) { return view.data.kind == DataKind::distance; });
  if (settings.view_kinds.empty() && settings.kind &&
      (settings.kind != DataKind::edges || !has_distances)) {
    return;
  }
  const std::vector<DataKind> kinds = kinds_of(views, settings);
  settings.view_kinds.clear();
  if (std::ranges::count(kinds, family_of(kinds.front()), family_of) == std::ssize(kinds)) {
    settings.kind =
        as_kernels && kinds.front() == DataKind::similarity ? DataKind::kernels : kinds.front();
    return;
  }
  std::ranges::transform(kinds, std::back_inserter(settings.view_kinds), enum_name<DataKind>);
  settings.kind =
      std::ranges::count(kinds, DataKind::features) > 0 ? DataKind::features : DataKind::distance;
}

void resolve_fusion(const std::deque<View>& views, Settings& settings, bool as_kernels) {
  const std::optional<std::string> obstacle = why_no_mean(views, settings);
  if (as_kernels && obstacle) {
    reject(settings.method_option(), " needs views of one kind and of the same points, but ",
           *obstacle);
  }
  if (views.size() < 2 || as_kernels) {
    settings.fusion.reset();
    return;
  }
  if (settings.fusion == Fusion::mean && obstacle) {
    reject(OptionName{"fusion", "mean"}, " needs views of one kind and of the same points, but ",
           *obstacle);
  }
  const bool is_plain = settings.returns_graph() || is_point_matrix(settings.takes) ||
                        is_of_each_view(settings.takes) || settings.affinity == AffinityKind::knn ||
                        settings.affinity == AffinityKind::gaussian;
  settings.fusion = settings.fusion.value_or(is_plain && !obstacle ? Fusion::mean : Fusion::joint);
}

Settings settings_of_view(const Settings& settings, std::size_t view) {
  Settings own = settings;
  if (!settings.view_kinds.empty()) {
    own.kind = enum_named<DataKind>(settings.view_kinds[view]);
  }
  if (own.kind != settings.kind) {
    own.missing.reset();
    own.standardize.reset();
    own.affinity = own.affinity == AffinityKind::adaptive ? AffinityKind::entropic : own.affinity;
  }
  if (is_similarity(own)) {
    own.affinity.reset();
    own.neighbors.reset();
  }
  return own;
}

arma::mat fuse_graphs(const std::deque<View>& views, std::vector<GraphMatrix> graphs,
                      const Settings& settings, Input& input) {
  const ViewFusion fusion{settings.neighbors.value_or(ViewFusion{}.neighbors),
                          arma::ones(settings.fusion == Fusion::equal_weights ? views.size() : 0)};
  std::vector<GraphView> parts;
  for (std::size_t view = 0; view < views.size(); ++view) {
    GraphView& part = parts.emplace_back(
        GraphView{{thinned(std::exchange(graphs[view], GraphMatrix()), fusion.neighbors), {}},
                  views[view].points});
    if (settings.affinity == AffinityKind::adaptive) {
      part.learned.views = input.metrics_of(view);
    }
  }
  FusedGraph fused = fuse_views(fusion, parts, input.points,
                                input.facts.copies ? &*input.facts.copies : nullptr, input.recall);
  input.graph = GraphMatrix(std::move(fused.graph));
  for (std::size_t view = 0; view < views.size(); ++view) {
    input.views[view].weight = fused.weights[view];
  }
  return std::move(fused.coordinates);
}

}  // namespace gramsmith::detail

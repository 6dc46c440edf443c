#include <gramsmith/experiments/pipeline/several_views.hpp>
#include <gramsmith/experiments/trials/data_spec.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

Dataset aligned(View view, arma::uword points, bool is_graph, bool fills) {
  Dataset& data = view.data;
  if (fills && !is_graph) {
    fill_empty_cells(fit_empty_cells(data, false), data);
  }
  if (view.points.is_empty()) {
    return {.values = std::move(data.values), .sparse_values = std::move(data.sparse_values)};
  }
  if (data.is_sparse()) {
    const arma::sp_mat placing = identity_columns(view.points, points);
    const arma::sp_mat rows = placing * data.sparse_values;
    return {.sparse_values = is_graph ? arma::sp_mat(rows * placing.t()) : rows};
  }
  arma::mat values(points, is_graph ? points : data.columns(), arma::fill::value(arma::datum::nan));
  values(view.points, is_graph ? view.points : indices_below(data.columns())) = data.values;
  return {.values = std::move(values)};
}

}  // namespace

arma::uvec DataSpec::class_sizes() const {
  arma::uvec sizes(classes());
  for (std::size_t point = 0; point < points(); ++point) {
    if (const auto label = truth[point]) {
      ++sizes[*label];
    }
  }
  return sizes;
}

arma::uvec DataSpec::positions() const { return kept.is_empty() ? indices_below(points()) : kept; }

std::vector<DataKind> DataSpec::kinds() const {
  std::vector<DataKind> all;
  Settings resolved = settings;
  if (!views.empty()) {
    resolve_kinds(views, resolved, false);
  }
  all.reserve(views.size());
  for (std::size_t view = 0; view < views.size(); ++view) {
    all.push_back(settings_of_view(resolved, view).kind.value_or(DataKind::features));
  }
  return all;
}

std::vector<Dataset> DataSpec::aligned_views() const {
  std::vector<Dataset> all;
  for (const DataKind kind : kinds()) {
    Dataset view =
        aligned(views[all.size()], points(), kind != DataKind::features, settings.fills_missing());
    view.kind = kind;
    all.push_back(std::move(view));
  }
  return all;
}

Input input_of(const DataSpec& data, Settings settings, InputForm form) {
  if (data.ready) {
    return *data.ready;
  }
  Input input;
  input.points = data.points();
  input.names = data.point_names;
  input.pairs = data.pairs;
  std::ostringstream unseen;
  build_input(data.views, settings, form, {unseen, unseen}, input);
  return input;
}

}  // namespace gramsmith::detail

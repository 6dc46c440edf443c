#include <cmath>

#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/trials/draws.hpp>
#include <gramsmith/experiments/trials/noise.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/experiments/trials/subsample.hpp>
#include <gramsmith/framework/linalg/indices.hpp>

namespace gramsmith::detail {
namespace {

bool is_graph_kind(DataKind kind) {
  return kind != DataKind::features && kind != DataKind::distance;
}

/// A draw could look like another kind than its data, as when its features happen to be square.
void pin_kinds(const std::vector<DataKind>& kinds, DataSpec& drawn) {
  drawn.settings.view_kinds.resize(kinds.size());
  std::ranges::transform(kinds, drawn.settings.view_kinds.begin(), enum_name<DataKind>);
}

void vary_features(DataSpec& data, double amount, std::uint32_t seed) {
  const std::vector<DataKind> kinds = data.kinds();
  if (std::ranges::count(kinds, DataKind::features) == 0) {
    reject(varied::feature_noise.key, " needs features; for a graph there are ",
           varied::added_edges.key, " and ", varied::dropped_edges.key);
  }
  Dice dice(seed, Drawn::feature_noise);
  for (std::size_t view = 0; view < kinds.size(); ++view) {
    if (kinds[view] == DataKind::features) {
      add_feature_noise(data.views[view].data, amount, dice);
      data.views[view].copies.reset();
    }
  }
}

void vary_edges(DataSpec& data, const Variation& variation, std::uint32_t seed) {
  EdgeNoise noise{varied::added_edges.in(variation),
                  varied::dropped_edges.in(variation),
                  {seed, Drawn::added_edges},
                  {seed, Drawn::added_weights},
                  {seed, Drawn::dropped_edges}};
  if (data.ready) {
    if (data.ready->kernels.size() + data.ready->view_matrices.size() > 0) {
      reject("the edges of kernels or views cannot be varied here; use a study file");
    }
    Input input = *data.ready;
    input.graph = GraphMatrix(densify(noise.apply(arma::sp_mat(input.graph.dense()))));
    data.ready = std::make_shared<const Input>(std::move(input));
  }
  for (View& view : data.views) {
    Dataset& graph = view.data;
    mirror_triangle(graph);
    if (graph.is_sparse()) {
      graph.sparse_values = noise.apply(graph.sparse_values);
    } else {
      graph.values = densify(noise.apply(arma::sp_mat(graph.values)));
    }
  }
}

void add_pairs(DataSpec& data, const Variation& variation, std::uint32_t seed) {
  if (data.pairs) {
    reject(varied::drawn_pairs.key, " is for data without known pairs of its own");
  }
  const double amount = varied::drawn_pairs.in(variation);
  const double count = amount < 1.0 ? amount * static_cast<double>(data.points()) : amount;
  data.pairs = draw_pairs(data.truth, std::lround(count), varied::wrong_labels.in(variation), seed);
  data.settings.pairs = varied::drawn_pairs.key;
}

/// A view with its points shuffled looks like a real one in all but what it says of the classes.
void add_noise_views(DataSpec& data, std::size_t count, std::uint32_t seed) {
  std::vector<DataKind> kinds = data.kinds();
  const std::size_t real = kinds.size();
  Dice dice(seed, Drawn::noise_views);
  for (std::size_t added = 0; added < count; ++added) {
    const View& model = data.views[added % real];
    const DataKind kind = kinds[added % real];
    Dataset whole = model.data;
    if (kind != DataKind::features) {
      mirror_triangle(whole);
    }
    arma::uvec order = indices_below(whole.rows());
    dice.shuffle(order);
    const std::string name = concat("noise view ", added + 1);
    data.views.push_back(
        {name, name, rows_of_view(whole, kind, order), std::nullopt, model.points});
    kinds.push_back(kind);
  }
  pin_kinds(kinds, data);
}

}  // namespace

bool has_edges(const DataSpec& data) { return std::ranges::all_of(data.kinds(), is_graph_kind); }

DataSpec graph_of_data(const DataSpec& data, Settings graph) {
  DataSpec result = data;
  result.pairs.reset();
  graph.pairs.reset();
  resolve_input(data.views, graph, false);
  const InputForm form = affordable_form(data.views, graph, InputForm::sparse_graph, 1.0);
  const GraphMatrix built = input_of(result, graph, form).graph;
  result.pairs = data.pairs;
  result.became_graph = true;
  result.views = {{data.name,
                   "",
                   {.values = built.is_sparse() ? arma::mat() : built.dense(),
                    .sparse_values = built.is_sparse() ? built.sparse() : arma::sp_mat()}}};
  result.settings = Settings();
  result.settings.speller = data.settings.speller;
  result.settings.kind = DataKind::similarity;
  result.settings.pairs = data.settings.pairs;
  return result;
}

SharedData draw_data(const SharedData& data, const Variation& variation, std::uint32_t seed) {
  if (!varies_data(variation)) {
    return data;
  }
  for (const VariationKind& kind : {varied::drawn_pairs, varied::noise_views}) {
    if (data->ready && kind.changes(variation)) {
      reject(kind.key, " does not apply to an input that is taken as it is; use a study file");
    }
  }
  DataSpec drawn =
      varied::subsample.changes(variation)
          ? subsample_of(*data,
                         stratified_sample(data->truth, varied::subsample.in(variation), seed))
          : *data;
  pin_kinds(data->kinds(), drawn);
  if (varied::feature_noise.changes(variation)) {
    vary_features(drawn, varied::feature_noise.in(variation), seed);
  }
  if (varied::added_edges.changes(variation) || varied::dropped_edges.changes(variation)) {
    vary_edges(drawn, variation, seed);
  }
  if (varied::drawn_pairs.changes(variation)) {
    add_pairs(drawn, variation, seed);
  }
  if (varied::noise_views.changes(variation)) {
    add_noise_views(drawn, std::lround(varied::noise_views.in(variation)), seed);
  }
  return std::make_shared<const DataSpec>(std::move(drawn));
}

Labels draw_labels(const Labels& truth, double amount, const Variation& variation,
                   std::uint32_t seed) {
  return with_wrong_labels(stratified_split(truth, amount, seed),
                           varied::wrong_labels.in(variation), seed);
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/join.hpp>

#include <gramsmith/experiments/pipeline/dataset.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>

namespace gramsmith::detail {
namespace {

template <class Affinity>
arma::sp_mat graph_of_distances(const Affinity& affinity, const Dataset& data) {
  return data.is_sparse() ? affinity.sparse_from_neighbors(data.sparse_values)
                          : affinity.sparse_from_distances(data.values);
}

arma::mat gaussian_graph(const GaussianAffinity& affinity, const Dataset& data,
                         const Settings& settings) {
  if (settings.kind == DataKind::distance) {
    return data.is_sparse() ? affinity.from_neighbors(data.sparse_values)
                            : affinity.from_distances(data.values);
  }
  return data.visit([&](const auto& matrix) { return affinity.from_features(matrix); });
}

template <class Matrix>
void add_to(GraphMatrix& sum, Matrix term) {
  if (sum.size() == 0) {
    sum = GraphMatrix(std::move(term));
  } else {
    sum.writable<Matrix>() += term;
  }
}

Scaling scaling_for(bool standardized) {
  return standardized ? Scaling::deviation : Scaling::given;
}

AdaptiveAffinity adaptive_affinity(arma::uword neighbors, const Settings& settings) {
  AdaptiveAffinity affinity{neighbors};
  affinity.dimensions = settings.dimensions.value_or(affinity.dimensions);
  if (settings.standardize) {
    affinity.scaling = scaling_for(*settings.standardize);
  }
  return affinity;
}

/// For a graph without a metric of its own.
void prepare_features(View& view, const Settings& settings, Input& input) {
  Dataset& data = view.data;
  if (settings.model) {
    const arma::mat features = data.dense();
    const Metric metric = plain_metric(features, scaling_for(settings.standardize == true));
    input.mapped.push_back({metric, metric.map(features)});
  }
  if (settings.standardize == true) {
    data.values = data.is_sparse() ? standardize(densify(std::exchange(data.sparse_values, {})))
                                   : standardize(data.values);
    view.copies.reset();
  }
}

template <class Matrix>
SearchedGraph graph_of_features(const Matrix& features, arma::uword neighbors, View& view,
                                const Settings& settings, Input& input) {
  if (settings.affinity == AffinityKind::knn) {
    return knn_graph(features, neighbors);
  }
  if (settings.affinity == AffinityKind::entropic) {
    return entropic_graph(features, view.copies_of_rows(), neighbors);
  }
  if (settings.plot && !settings.traits().forges && !settings.fuses_jointly()) {
    add_to(input.plain_graph, KnnAffinity{}.sparse_from_features(features));
  }
  return adaptive_graph(adaptive_affinity(neighbors, settings), features, view.copies_of_rows(),
                        input.mapped);
}

arma::sp_mat sparse_graph_of(arma::uword neighbors, View& view, const Settings& settings,
                             Input& input) {
  if (settings.kind == DataKind::distance) {
    return settings.affinity == AffinityKind::entropic
               ? graph_of_distances(EntropicAffinity{neighbors}, view.data)
               : graph_of_distances(KnnAffinity{neighbors}, view.data);
  }
  SearchedGraph found = view.data.visit([&](const auto& features) {
    return graph_of_features(features, neighbors, view, settings, input);
  });
  input.recall = least_recall(input.recall, found.recall);
  return std::move(found.graph);
}

AffinityKind default_affinity(const Settings& settings) {
  if (settings.returns_graph()) {
    return AffinityKind::knn;
  }
  return settings.kind == DataKind::features ? AffinityKind::adaptive : AffinityKind::entropic;
}

void choose_affinity(Settings& settings) {
  settings.affinity = settings.affinity.value_or(default_affinity(settings));
  if (settings.affinity == AffinityKind::adaptive) {
    if (settings.kind != DataKind::features) {
      reject(OptionName{"affinity", "adaptive"},
             " learns a metric from features; for distances there is entropic");
    }
    settings.dimensions = settings.dimensions.value_or(AdaptiveAffinity{}.dimensions);
  } else if (settings.dimensions) {
    reject(OptionName{"dimensions"}, " needs ", OptionName{"affinity", "adaptive"});
  } else if (settings.kind == DataKind::features) {
    settings.standardize = settings.standardize.value_or(false);
  }
  if (settings.affinity != AffinityKind::gaussian) {
    if (settings.bandwidth) {
      reject(OptionName{"bandwidth"}, " needs ", OptionName{"affinity", "gaussian"});
    }
    settings.neighbors = settings.neighbors.value_or(KnnAffinity{}.neighbors);
  } else if (settings.neighbors) {
    reject(OptionName{"neighbors"}, " needs ", OptionName{"affinity", "knn"},
           ", entropic or adaptive");
  }
}

}  // namespace

bool is_similarity(const Settings& settings) {
  return settings.kind == DataKind::similarity || settings.kind == DataKind::edges ||
         settings.kind == DataKind::kernels;
}

void resolve_affinity(Settings& settings, bool as_kernels) {
  if (settings.standardize && settings.kind != DataKind::features) {
    reject(OptionName{"standardize"}, " applies to features only");
  }
  if (settings.shapes_graph() && as_kernels) {
    reject(settings.method_option(), " builds a bank of kernels, so ", shaping_options(),
           " do not apply");
  }
  if (settings.shapes_graph() && is_similarity(settings)) {
    reject(shaping_options(),
           " apply to features and distances, but the input was taken as a similarity; see ",
           OptionName{"kind"});
  }
  if (!as_kernels && !is_similarity(settings)) {
    choose_affinity(settings);
  }
}

void add_graph(View& view, const Settings& settings, InputForm form, Input& input) {
  Dataset& data = view.data;
  if (settings.affinity != AffinityKind::adaptive) {
    prepare_features(view, settings, input);
  }
  if (form == InputForm::sparse_graph) {
    input.graph =
        GraphMatrix(settings.neighbors ? sparse_graph_of(*settings.neighbors, view, settings, input)
                                       : std::move(data.sparse_values));
  } else if (settings.neighbors) {
    input.graph =
        GraphMatrix(arma::mat(sparse_graph_of(*settings.neighbors, view, settings, input)));
  } else {
    input.graph =
        GraphMatrix(is_similarity(settings) ? std::move(data.values)
                                            : gaussian_graph({settings.bandwidth}, data, settings));
  }
}

void guide_graph(arma::mat coordinates, const Settings& settings, Input& input) {
  if (is_similarity(settings)) {
    coordinates.reset();
  } else if (coordinates.is_empty() && settings.affinity == AffinityKind::adaptive) {
    coordinates = joined_coordinates(input.mapped);
  }
  input.pairs = distinct_pairs(input.pairs.value_or(KnownPairs()), input.points);
  input.facts.pairs = guide_by_pairs(input.graph, coordinates, *input.pairs,
                                     settings.neighbors.value_or(EntropicAffinity{}.neighbors));
}

std::string describe_affinity(const Settings& settings, const Input& input) {
  if (!settings.affinity || !settings.neighbors) {
    return "Gaussian graph";
  }
  if (settings.affinity == AffinityKind::knn) {
    return concat("graph of ", *settings.neighbors, " nearest neighbours");
  }
  std::string text = concat(enum_name(*settings.affinity), " graph of ", *settings.neighbors,
                            " effective neighbours");
  if (settings.affinity == AffinityKind::adaptive && input.views.size() == 1) {
    constexpr std::array<std::string_view, 4> phrases{"the given units", "columns of equal range",
                                                      "columns of equal variance",
                                                      "rows of unit length"};
    std::vector<std::string> bases;
    bases.reserve(input.mapped.size());
    for (const MappedPoints& view : input.mapped) {
      bases.push_back(concat(phrases.at(static_cast<std::size_t>(view.metric.scaling)), " (",
                             view.coordinates.n_cols, "-dimensional)"));
    }
    text += concat(", under ", bases.size() > 1 ? "metrics" : "a metric", " learned from ",
                   boost::algorithm::join(bases, " and "));
    if (std::ranges::any_of(input.mapped, [](const MappedPoints& view) {
          return view.metric.scaling == Scaling::cosine;
        })) {
      text += " and under the cosine distance";
    }
  }
  return text;
}

/// A sparse file with few zeros is smaller when dense, and may hold distances.
bool gives_sparse_graph(const std::deque<View>& views, const Settings& settings) {
  return settings.neighbors || settings.fuses_jointly() ||
         (is_similarity(settings) && std::ranges::all_of(views, [](const View& view) {
            return 4 * view.data.sparse_values.n_nonzero < view.data.sparse_values.n_elem;
          }));
}

}  // namespace gramsmith::detail

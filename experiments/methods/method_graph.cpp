// Normalises the graph that a method gets, and measures its radius.
#include <gramsmith/experiments/methods/methods.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/point_matrix.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/graphs/sparse_trace_norm.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>
#include <gramsmith/projections/trace_norm_ball.hpp>

namespace gramsmith::detail {
namespace {

/// Each stray of a network has an eigenvalue near 1, on which a method would spend its rank.
template <class Matrix>
void damp_strays(Matrix& graph) {
  if (const arma::vec counts = WeightedGraph(graph).edge_counts(); is_network(counts)) {
    graph = scaled_on_both_sides(graph, degree_damping(counts));
    graph /= spectral_norm(graph);
  }
}

template <class Matrix>
std::optional<std::string> normalize_graph(Matrix& graph, const Settings& settings) {
  if (settings.returns_graph()) {
    require_nonnegative(graph, settings.spell("unless ", OptionName{"normalize", "none"},
                                              " is given, the similarities"));
  }
  std::optional<std::string> warning = drop_negative_weights(graph);
  graph = normalize_symmetric(graph);
  if (settings.command == Command::cluster && is_similarity(settings) && !settings.keep_strays) {
    damp_strays(graph);
  }
  return warning;
}

}  // namespace

void measure_radius(const InputMatrix& graph, Settings& settings) {
  if (settings.radius_rule == RadiusRule::clusters || settings.radius_rule == RadiusRule::rank) {
    const double clusters =
        settings.radius_rule == RadiusRule::clusters
            ? static_cast<double>(settings.clusters.value_or(0))
            : static_cast<double>(settings.rank.value_or(0)) / factor_rank_per_cluster;
    settings.trace_norm =
        clusters * (settings.normalize == Normalization::symmetric ? 1.0 : spectral_norm(graph));
  } else if (settings.trace_fraction || settings.radius_rule == RadiusRule::spectrum) {
    const MeasuredNorm norm = graph.given_sparse() ? sparse_trace_norm(graph.sparse())
                                                   : MeasuredNorm{trace_norm(graph.dense()), false};
    settings.trace_norm = settings.trace_fraction ? *settings.trace_fraction * norm.value
                                                  : default_radius(norm.value, graph);
    settings.radius_estimated = norm.estimated;
  }
}

std::optional<std::string> prepare_graph(GraphMatrix& graph, Settings& settings) {
  std::optional<std::string> warning;
  if (settings.normalize == Normalization::symmetric && is_point_matrix(settings.takes)) {
    graph = GraphMatrix(correlations(graph.dense()));
  } else if (settings.normalize == Normalization::symmetric) {
    warning = graph.modify([&](auto& matrix) { return normalize_graph(matrix, settings); });
  }
  measure_radius(graph, settings);
  return warning;
}

}  // namespace gramsmith::detail

#include <algorithm>
#include <cmath>

#include <gramsmith/experiments/pipeline/lists.hpp>
#include <gramsmith/experiments/pipeline/view_graph.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/methods/default_weights.hpp>
#include <gramsmith/projections/nearest.hpp>

namespace gramsmith::detail {
namespace {

arma::sp_mat sparse_form(const GraphMatrix& graph) {
  return graph.visit_matrix([](const auto& matrix) { return arma::sp_mat(matrix); });
}

GraphMatrix walk_on(const GraphMatrix& graph) {
  return GraphMatrix(transition_matrix(sparse_form(graph)));
}

/// Column i holds point i's. A distance of zero stays stored.
arma::sp_mat squares_by_rows(const arma::sp_mat& columns) {
  arma::sp_mat rows = columns.t();
  rows.transform([](double distance) { return std::max(distance * distance, stored_zero); });
  return rows;
}

template <class Matrix>
arma::sp_mat squares_to_nearest(const Matrix& points, arma::uword count) {
  const arma::uword kept = std::min(count, points.n_rows - 1);
  const Neighborhoods found = neighbors_by_features(points, {kept, kept});
  return squares_by_rows(
      {arma::uvec(found.neighbors), arma::uvec(found.starts),
       arma::clamp(arma::vec(found.distances), stored_zero, arma::datum::inf).eval(), points.n_rows,
       points.n_rows});
}

/// As if its weights were a Gaussian of the distances. The strongest edge has length 1, so that
/// equal weights still give distances.
arma::sp_mat squares_in_graph(const GraphMatrix& graph) {
  arma::sp_mat squares = sparse_form(graph);
  require_nonnegative(squares, "to stand for distances, the similarities");
  squares.transform(
      [most = squares.max()](double weight) { return 1.0 + std::log(most / weight); });
  return squares;
}

/// With one neighbour more than a point may link to, since that one sets the default weight.
arma::sp_mat squares_in_view(const Dataset& data, std::span<const MappedPoints> metrics,
                             const GraphMatrix& graph, const Settings& settings) {
  const arma::uword count = neighbor_count(settings) + 1;
  if (is_similarity(settings)) {
    return squares_in_graph(graph);
  }
  if (settings.kind == DataKind::distance) {
    return squares_by_rows(
        data.visit([count](const auto& matrix) { return Nearest::nearest_in(matrix, count); }));
  }
  if (settings.affinity == AffinityKind::adaptive) {
    return squares_to_nearest(joined_coordinates({metrics.begin(), metrics.end()}), count);
  }
  return data.visit([count](const auto& rows) { return squares_to_nearest(rows, count); });
}

}  // namespace

arma::uword neighbor_count(const Settings& settings) {
  return settings.neighbors.value_or(Nearest::default_count);
}

void add_list(const Dataset& data, std::span<const MappedPoints> metrics, const GraphMatrix& graph,
              const Settings& settings, Input& input) {
  if (settings.takes == InputForm::view_walks) {
    input.view_matrices.add(walk_on(graph));
  } else if (settings.takes == InputForm::view_neighbors) {
    // The views have different units. In these, each one's own weight would be 1.
    arma::sp_mat squares = squares_in_view(data, metrics, graph, settings);
    squares.transform([unit = can_gamma(squares, neighbor_count(settings))](double square) {
      return std::max(square / unit, stored_zero);
    });
    input.view_matrices.add(std::move(squares));
  } else if (settings.takes == InputForm::neighbors && !settings.fusion) {
    input.point_matrix = GraphMatrix(squares_in_view(data, metrics, graph, settings));
  }
}

void finish_lists(const arma::mat& joint, const Settings& settings, Input& input) {
  if (is_of_each_view(settings.takes)) {
    input.point_matrix = input.view_matrices.weighted_mean(arma::ones(input.view_matrices.size()));
  } else if (settings.takes == InputForm::walk) {
    input.point_matrix = walk_on(input.graph);
  } else if (settings.takes == InputForm::neighbors && (settings.fusion || settings.pairs)) {
    input.point_matrix = GraphMatrix(joint.is_empty() || settings.pairs
                                         ? squares_in_graph(input.graph)
                                         : squares_to_nearest(joint, neighbor_count(settings) + 1));
  }
}

}  // namespace gramsmith::detail

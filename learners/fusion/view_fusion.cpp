#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/embedding/weighted_graph.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/fusion/view_fusion.hpp>
#include <gramsmith/learners/fusion/view_weights.hpp>

namespace gramsmith {
namespace detail {
namespace {

constexpr arma::uword most_joint_dimensions = 128;
/// Diffusion coordinates of pure noise clump this much.
constexpr double clumping_by_diffusion = 2.0;
/// A point that only a view without weight holds must still be placed by it.
constexpr double least_graph_weight = 1e-6;
/// Of a point's coordinates, what smoothing keeps. Neighbours in a view that cannot tell two groups
/// apart would otherwise blur them in the view that can.
constexpr double own_share = 0.25;
constexpr arma::uword edges_kept_per_neighbor = 2;

/// With its rows and columns at `points`.
arma::sp_mat among_all(const arma::sp_mat& graph, const arma::uvec& points, arma::uword count) {
  if (points.n_elem == count && points.is_sorted()) {
    return graph;
  }
  const arma::sp_mat placing = identity_columns(points, count);
  return placing * graph * placing.t();
}

arma::uvec points_of(const GraphView& view, arma::uword count) {
  const arma::sp_mat& graph = view.learned.graph;
  require_square(graph, "the graph of a view");
  const arma::uvec points = view.points.is_empty() ? indices_below(count) : view.points;
  if (points.n_elem != graph.n_rows || arma::unique(points).eval().n_elem != points.n_elem) {
    reject("a view of ", graph.n_rows, " of the ", count, " points must list each of them once");
  }
  for (const MappedPoints& mapped : view.learned.views) {
    require_finite(mapped.coordinates, "the coordinates of a view");
    if (mapped.coordinates.n_rows != graph.n_rows) {
      reject("a view has ", mapped.coordinates.n_rows, " rows for ", graph.n_rows, " nodes");
    }
  }
  return points;
}

PlacedView placed_view(const GraphView& view, arma::uword count, arma::uword neighbors) {
  arma::uvec points = points_of(view, count);
  arma::sp_mat graph = WeightedGraph(view.learned.graph).sparse();
  graph = thinned(GraphMatrix(std::move(graph)), neighbors);
  const bool has_features = !view.learned.views.empty();
  arma::mat own =
      has_features ? joined_coordinates(view.learned.views) : coordinates_of_graph(graph);
  if (!has_features) {
    graph = normalize_symmetric(graph);
  }
  if (const arma::vec degrees = arma::nonzeros(sums_of_rows(graph)); !degrees.is_empty()) {
    graph /= arma::mean(degrees);
  }
  PlacedView placed{among_all(graph, points, count), arma::mat(count, own.n_cols), arma::vec(count),
                    0.0, has_features};
  if (!has_features) {
    const arma::uvec reached = arma::find(arma::any(own, 1));
    if (reached.is_empty()) {
      return placed;
    }
    points = arma::uvec(points(reached));
    own = with_unit_spread(own.rows(reached));
  }
  placed.coordinates.rows(points) = own;
  placed.is_placed(points).ones();
  placed.clumping = clumping(own) / (has_features ? 1.0 : clumping_by_diffusion);
  return placed;
}

arma::vec weights_of(const ViewFusion& fusion, const std::vector<PlacedView>& views) {
  const arma::vec& given = fusion.weights;
  if (given.is_empty()) {
    return view_weights(views);
  }
  if (given.n_elem != views.size() || !given.is_finite() || given.min() < 0.0 || given.is_zero()) {
    reject("each of the ", views.size(),
           " views needs a weight of 0 or more, and not all may be 0");
  }
  return arma::normalise(given, 1);
}

/// A point that the view lacks first takes the mean of its neighbours in the others.
arma::mat smoothed(PlacedView view, const arma::sp_mat& mean_graph) {
  if (const arma::uvec absent = arma::find(view.is_placed == 0.0); !absent.is_empty()) {
    view.coordinates.rows(absent) =
        mean_of_neighbors(mean_graph, view.coordinates, view.is_placed).rows(absent);
  }
  const arma::uvec lone = arma::find(sums_of_rows(mean_graph) == 0.0);
  arma::mat means = mean_of_neighbors(mean_graph, view.coordinates, arma::ones(mean_graph.n_rows));
  means.rows(lone) = view.coordinates.rows(lone);
  return (1 - own_share) * means + own_share * view.coordinates;
}

}  // namespace

arma::sp_mat thinned(const GraphMatrix& graph, arma::uword neighbors) {
  return graph.visit_matrix([&](const auto& matrix) {
    return 2 * count_nonzeros(graph) > matrix.n_elem
               ? keep_strongest_edges(matrix, edges_kept_per_neighbor * neighbors)
               : arma::sp_mat(matrix);
  });
}

FusedGraph fuse_views(const ViewFusion& fusion, const std::vector<GraphView>& views,
                      arma::uword count, const Copies* copies, Recall& recall) {
  require_neighbors(fusion.neighbors);
  require_within_sparse_limit(count);
  std::vector<PlacedView> placed;
  placed.reserve(views.size());
  for (const GraphView& view : views) {
    placed.push_back(placed_view(view, count, fusion.neighbors));
  }
  FusedGraph fused{arma::sp_mat(count, count), weights_of(fusion, placed), arma::mat(count, 0)};
  arma::sp_mat mean_graph(count, count);
  for (std::size_t view = 0; view < placed.size(); ++view) {
    mean_graph = weighted_sum(1.0, mean_graph, std::max(fused.weights[view], least_graph_weight),
                              std::exchange(placed[view].graph, {}));
  }
  arma::uvec is_reached(count);
  for (std::size_t view = 0; view < placed.size(); ++view) {
    arma::mat block = smoothed(std::move(placed[view]), mean_graph);
    is_reached += arma::any(block, 1) + (views[view].learned.views.empty() ? 0 : 1);
    block = std::sqrt(fused.weights[view]) * evened(std::move(block));
    fused.coordinates = narrowed(arma::join_rows(fused.coordinates, block), most_joint_dimensions);
  }
  if (copies != nullptr) {
    fused.coordinates = rows_at(fused.coordinates, copies->originals(copies->place));
  }
  // The small components of networks have no coordinates, and keep the edges that they have.
  const arma::uvec reached = arma::find(is_reached);
  fused.graph = with_entries(mean_graph, [&](arma::uword i, arma::uword j, double weight) {
    return is_reached[i] == 0 || is_reached[j] == 0 ? weight : 0.0;
  });
  if (!reached.is_empty()) {
    const arma::mat points = rows_at(fused.coordinates, reached);
    const Copies equal = copies_among_rows(points);
    // Smoothing draws points into knots, which the wider neighbourhoods tie to their groups.
    for (const arma::uword neighbors : {fusion.neighbors, 2 * std::min(fusion.neighbors, count)}) {
      const SearchedGraph found = entropic_graph(points, equal, neighbors);
      fused.graph = weighted_sum(1.0, fused.graph, 0.5, among_all(found.graph, reached, count));
      recall = least_recall(recall, found.recall);
    }
  }
  return fused;
}

}  // namespace detail

FusedGraph ViewFusion::fuse(const std::vector<GraphView>& views) const {
  if (views.empty()) {
    detail::reject("there is no view to fuse");
  }
  arma::uword count = 0;
  for (const GraphView& view : views) {
    count =
        std::max(count, view.points.is_empty() ? view.learned.graph.n_rows : view.points.max() + 1);
  }
  detail::Recall recall;
  return detail::fuse_views(*this, views, count, nullptr, recall);
}

}  // namespace gramsmith

#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/framework/graphs/graph_matrix.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>

namespace gramsmith {

/// One description of the points, or of some of them.
struct GraphView {
  /// From features, by `AdaptiveAffinity::learn`. A similarity or a network has only the graph.
  AdaptiveGraph learned;
  /// Which of all points each row is. If this is empty, row i is point i.
  arma::uvec points{};
};

struct FusedGraph {
  arma::sp_mat graph;
  /// One for each view. They sum to 1.
  arma::vec weights;
  /// The joint coordinates whose neighbours the graph links.
  arma::mat coordinates;
};

/// The default graph for several views: see docs/views.md. Each view is weighted by how far the
/// others bear it out. Its coordinates are averaged over the neighbours in all views, and joined
/// with those of the others. The graph is their `EntropicAffinity`, at two sizes. No n × n array is
/// made.
struct ViewFusion {
  arma::uword neighbors = EntropicAffinity{}.neighbors;
  /// One for each view, in place of the learned ones.
  arma::vec weights{};

  [[nodiscard]] FusedGraph fuse(const std::vector<GraphView>& views) const;
};

namespace detail {

/// A similarity between all pairs keeps each point's strongest edges, since its weak links together
/// outweigh them. Any other graph stays whole.
arma::sp_mat thinned(const GraphMatrix& graph, arma::uword neighbors);

/// `fusion.fuse` for `count` points, whose `copies` may be known.
FusedGraph fuse_views(const ViewFusion& fusion, const std::vector<GraphView>& views,
                      arma::uword count, const Copies* copies, Recall& recall);

}  // namespace detail
}  // namespace gramsmith

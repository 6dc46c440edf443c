#pragma once

#include <vector>

#include <armadillo>

#include <gramsmith/learners/neighbors/candidates.hpp>

// Nearest neighbours, without an array of all distances.
namespace gramsmith::detail {

/// Equal distances stay tied although they were rounded differently.
inline constexpr double tie_margin = 1 + 1e-10;

/// A point is at rank 0 among its own neighbours.
struct NeighborRanks {
  /// Points up to this rank are kept, and so are those that tie with it.
  arma::uword kept;
  /// The distance at this rank is the point's scale or, if it is zero, the least that is not.
  arma::uword scale;
};

/// As the columns of a sparse matrix: point j has the places from `starts[j]` to `starts[j + 1]`.
struct Neighborhoods {
  std::vector<arma::uword> starts{0};
  /// Ascending for each point.
  std::vector<arma::uword> neighbors{};
  std::vector<double> distances{};
  std::vector<double> scales{};
  Recall recall{};
};

/// A graph, and the recall of the search behind it.
struct SearchedGraph {
  arma::sp_mat graph;
  Recall recall{};
};

void require_neighbors(arma::uword count);

/// Refuses what is no matrix of distances, and makes the rest fit for `neighbors_by_distances`.
arma::mat checked_distances(const arma::mat& distances);

/// Among many points some neighbours may be missed, but the distances are exact.
Neighborhoods neighbors_by_features(const arma::mat& features, NeighborRanks ranks,
                                    SearchEffort effort = {});
Neighborhoods neighbors_by_features(const arma::sp_mat& features, NeighborRanks ranks,
                                    SearchEffort effort = {});

/// Refuses a graph of so many neighbours for each point if building it would not fit in memory.
void require_room_for_graph(arma::uword points, arma::uword neighbors);

/// Symmetric and nonnegative, with a zero diagonal.
Neighborhoods neighbors_by_distances(const arma::mat& distances, NeighborRanks ranks);

}  // namespace gramsmith::detail

#pragma once

#include <cstdint>

#include <armadillo>

// Copies of a point would fill each other's neighbourhoods, so a graph is built without them.
namespace gramsmith::detail {

struct Copies {
  /// The points that copy no earlier one, ascending.
  arma::uvec originals;
  /// For each point, its original's place among those.
  arma::uvec place;

  /// Among `nodes` alone, which are numbered by their place in that list.
  [[nodiscard]] Copies among(const arma::uvec& nodes) const;

  [[nodiscard]] bool none() const { return originals.n_elem == place.n_elem; }
};

Copies no_copies(arma::uword points);
Copies copies_among_rows(const arma::mat& features);
Copies copies_among_rows(const arma::sp_mat& features);
Copies copies_by_distance(const arma::mat& distances);

/// The points of a kernel whose columns agree, up to rounding, with their own and each other's
/// entries on the diagonal.
Copies copies_in_kernel(const arma::mat& kernel);

/// The points that are copies in both.
Copies common_copies(const Copies& one, const Copies& other);

/// Equal for equal rows.
arma::Col<std::uint64_t> row_hashes(const arma::mat& features);
arma::Col<std::uint64_t> row_hashes(const arma::sp_mat& features);

arma::mat rows_at(const arma::mat& features, const arma::uvec& rows);
arma::sp_mat rows_at(const arma::sp_mat& features, const arma::uvec& rows);

/// The graph of all points, where column j of `choices` spreads a weight of 1 over the neighbours
/// of original j. A point is chosen once for each of its copies, but chooses only once, so a far
/// group of copies stays apart. The copies share its edges and are linked to each other; past 2,000
/// points, more than 16 have only a loop and an edge to the first.
arma::sp_mat graph_with_copies(arma::sp_mat choices, const Copies& copies);

}  // namespace gramsmith::detail

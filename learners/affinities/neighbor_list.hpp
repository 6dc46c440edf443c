#pragma once

#include <limits>

#include <armadillo>

#include <gramsmith/learners/affinities/copies.hpp>
#include <gramsmith/learners/affinities/neighbors.hpp>

// A neighbour list is a sparse matrix of distances, in which an absent pair is far apart.
namespace gramsmith {

/// A distance of zero in a neighbour list, since Armadillo stores no zeros.
inline constexpr double stored_zero = std::numeric_limits<double>::min();

namespace detail {

/// Without the diagonal, and with each pair that is listed one way listed the other way too.
arma::sp_mat listed_both_ways(arma::sp_mat list);

/// Refuses what is no neighbour list, and makes the rest symmetric, as the functions below take it.
arma::sp_mat checked_list(const arma::sp_mat& list);

/// From `point` to all: zero to itself, and infinite to those that are not listed.
arma::vec listed_distances(const arma::sp_mat& list, arma::uword point);

Copies copies_in_list(const arma::sp_mat& list);

/// Among the originals, each of which takes over the neighbours of its copies.
arma::sp_mat list_without_copies(const arma::sp_mat& list, const Copies& copies);

/// A rank past the end of a point's list stands for its last neighbour.
Neighborhoods neighbors_in_list(const arma::sp_mat& list, NeighborRanks ranks);

}  // namespace detail
}  // namespace gramsmith

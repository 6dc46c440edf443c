#pragma once

#include <cstdint>

#include <armadillo>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>

namespace gramsmith::test {

/// Symmetric and indefinite, with entries of both signs.
inline arma::mat signed_matrix(arma::uword n, std::uint64_t seed) {
  return arma::symmatl(detail::normal_matrix(n, n, seed));
}

/// The normalised neighbour graph of three overlapping groups. Point i is in group i mod 3.
inline arma::mat neighbor_graph(arma::uword n, std::uint64_t seed) {
  return normalize_symmetric(KnnAffinity{6}.from_features(detail::blobs(n, 3, 2.5, seed).features));
}

inline arma::mat cycle(arma::uword n) {
  const arma::mat next = arma::shift(arma::mat(arma::eye(n, n)), 1);
  return next + next.t();
}

/// Equal cliques with no edge between them.
inline arma::mat cliques(arma::uword count, arma::uword size) {
  return arma::kron(arma::eye(count, count), arma::ones(size, size));
}

inline arma::uvec permutation(arma::uword n, std::uint64_t seed) {
  return arma::sort_index(detail::normal_matrix(n, 1, seed));
}

}  // namespace gramsmith::test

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

/// A network whose degrees follow a power law. The share `mixing` of the edges ignores the groups.
inline arma::sp_mat planted_network(const arma::uvec& groups, double degree, double mixing,
                                    std::uint64_t seed) {
  const arma::uword n = groups.n_elem;
  const arma::mat uniform = arma::normcdf(detail::normal_matrix(n, n + 1, seed));
  const arma::vec pull = arma::pow(uniform.col(n) + 0.005, -0.5);
  const arma::mat members = arma::eye(groups.max() + 1, groups.max() + 1).eval().rows(groups);
  const arma::mat within = members * arma::diagmat(1 / (members.t() * pull)) * members.t();
  const arma::mat chance = degree / arma::mean(pull) * (pull * pull.t()) %
                           ((1 - mixing) * within + mixing / arma::accu(pull));
  const arma::mat edges =
      arma::trimatu(arma::conv_to<arma::mat>::from(uniform.head_cols(n) < chance), 1);
  return arma::sp_mat(edges + edges.t());
}

inline arma::uvec permutation(arma::uword n, std::uint64_t seed) {
  return arma::sort_index(detail::normal_matrix(n, 1, seed));
}

}  // namespace gramsmith::test

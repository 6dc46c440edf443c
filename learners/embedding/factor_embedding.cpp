#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/blocks.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/learners/embedding/factor_embedding.hpp>

namespace gramsmith::detail {
namespace {

// These were chosen on the sets of docs/accuracy.md, and on generated groups of unequal sizes.
/// There is a gap if the k-th eigenvalue is below this share of the next.
constexpr double gap_ratio = 0.8;
/// A node counts half if its group has this share of a mean cluster's size.
constexpr double halving_share = 0.3;
constexpr arma::uword vectors_per_cluster = 3;

/// For each row g of BBᵀ, (Σ g)² / Σ g², which is the size of its group if that is a clique.
arma::vec group_sizes(const arma::mat& factor) {
  const arma::mat gram = factor.t() * factor;
  arma::vec sizes = arma::square(factor * arma::sum(factor).t());
  for_each_block("measuring the groups", factor.n_rows, 4'096, [&](auto first, auto end) {
    const arma::mat rows = factor.rows(first, end - 1);
    sizes.subvec(first, end - 1) /= arma::sum((rows * gram) % rows, 1);
  });
  sizes.transform([](double size) { return std::isfinite(size) ? std::max(size, 1.0) : 1.0; });
  return sizes;
}

/// The k lowest solutions of L v = μ M v among the mixtures of the eigenvectors of L, for the
/// diagonal M of `masses`.
arma::mat lowest_under_masses(const SpectralEmbedding& plain, const arma::vec& masses,
                              arma::uword k) {
  const arma::mat& vectors = plain.vectors;
  arma::mat overlaps(vectors.n_cols, vectors.n_cols);
  for (arma::uword first = 0; first < vectors.n_rows; first += 4'096) {
    const arma::span some(first, std::min(first + 4'096, vectors.n_rows) - 1);
    const arma::mat rows = vectors.rows(some).eval().each_col() % arma::sqrt(masses(some));
    overlaps += rows.t() * rows;
  }
  const arma::vec scales = 1.0 / arma::sqrt(decompose_in_place(overlaps));
  const arma::mat whitening = overlaps.each_row() % scales.t();
  arma::mat mixtures = whitening.t() * (whitening.each_col() % plain.eigenvalues);
  decompose_in_place(mixtures);
  return vectors * arma::mat(whitening * mixtures.head_cols(k));
}

}  // namespace

SpectralEmbedding embed_factor(const WeightedGraph& graph, const Copies& copies, arma::uword k) {
  const arma::uword count = std::min(vectors_per_cluster * k, copies.originals.n_elem);
  const SpectralEmbedding plain = spectral_embedding(graph, copies, count, {.fewest = k});
  const arma::vec& values = plain.eigenvalues;
  if (values.n_elem == k || values[k - 1] < gap_ratio * values[k]) {
    return {values.head(k), plain.vectors.head_cols(k), plain.converged};
  }
  const arma::vec sizes = group_sizes(graph.factor())(copies.originals);
  const double halving = halving_share * static_cast<double>(graph.size()) / static_cast<double>(k);
  // The row of an original stands for all its copies.
  arma::vec masses(graph.size());
  masses(copies.originals) = sizes / (sizes + halving);
  return {values.head(k), lowest_under_masses(plain, masses, k), plain.converged};
}

}  // namespace gramsmith::detail

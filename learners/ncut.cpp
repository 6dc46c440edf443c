#include <gramsmith/framework/components.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/kernels/partial_eigensolver.hpp>
#include <gramsmith/framework/kernels/views.hpp>
#include <gramsmith/framework/matrix_checks.hpp>
#include <gramsmith/learners/ncut.hpp>
#include <gramsmith/learners/preprocessing.hpp>

namespace gramsmith {
namespace {

/// The top k eigenvectors, largest first.
arma::mat top_eigenvectors(arma::mat matrix, arma::uword k) {
  const arma::uword n = matrix.n_rows;
  const arma::uword width = (2 * k) + 16;
  // A forged graph's spectrum falls off quickly, so a few Krylov steps replace the decomposition.
  if (20 * width <= n) {
    detail::PartialEigensolver partial;
    partial.bind(detail::lower(matrix));
    partial.resize(width);
    for (arma::uword spent = 0; spent < n; spent += width) {
      partial.refine();
      if (arma::norm(partial.residuals(k), "fro") < 1e-8) {
        return arma::fliplr(partial.vectors().tail_cols(k));
      }
    }
  }
  arma::vec values(n);
  detail::FullEigensolver().decompose(detail::lower(matrix), values.memptr());
  return arma::fliplr(matrix.tail_cols(k));
}

}  // namespace

Clustering detail::group_components(const Components& components, arma::uword k) {
  const arma::uvec by_size = arma::stable_sort_index(components.sizes, "descend");
  const arma::uvec cluster_of = arma::clamp(arma::sort_index(by_size).eval(), 0, k - 1);
  Clustering result;
  result.clusters = number_by_first_appearance(cluster_of(components.of_node));
  result.embedding = arma::eye(k, k).eval().rows(result.clusters);
  if (components.sizes.n_elem > k) {
    result.warnings.push_back(concat("the graph has ", components.sizes.n_elem, " components for ",
                                     k, " clusters, so none was ", "split and the smallest ",
                                     components.sizes.n_elem - k + 1, " share one cluster"));
  }
  return result;
}

Clustering ncut(const arma::mat& graph, arma::uword k, const KMeansOptions& options) {
  detail::require_square(graph, "the graph");
  detail::require_nonnegative(graph, "the graph of a normalised cut");
  detail::require_cluster_count(k, graph.n_rows);
  arma::mat weights = graph;
  const auto asymmetry = detail::symmetrize(weights);
  const detail::Components components = detail::connected_components(weights);

  Clustering result;
  if (components.sizes.n_elem >= k) {
    result = detail::group_components(components, k);
  } else {
    // A loop gives a node without edges the eigenvalue 1 that every other component has.
    for (arma::uword node = 0; node < weights.n_rows; ++node) {
      if (components.sizes[components.of_node[node]] == 1) {
        weights.at(node, node) = 1.0;
      }
    }
    weights = normalize_symmetric(weights);
    result.embedding = arma::normalise(top_eigenvectors(std::move(weights), k), 2, 1);
    result.clusters = kmeans(result.embedding, k, options).clusters;
  }
  if (asymmetry) {
    result.warnings.push_back(*asymmetry);
  }
  return result;
}

}  // namespace gramsmith

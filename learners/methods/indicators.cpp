#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/linalg/lapack_armadillo.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/solvers/terms/self_expression.hpp>

namespace gramsmith {
namespace {

arma::mat laplacian(const arma::mat& graph) {
  arma::mat matrix = -graph;
  matrix.diag() += arma::sum(graph).t();
  return matrix;
}

arma::mat lowest_eigenvectors(const arma::mat& graph, arma::uword count) {
  arma::mat matrix = laplacian(graph);
  arma::mat vectors(graph.n_rows, count);
  if (detail::bottom_eigenvectors(detail::lower(matrix), count, vectors.memptr())) {
    return vectors;
  }
  matrix = laplacian(graph);
  detail::decompose_in_place(matrix);
  return matrix.head_cols(count);
}

}  // namespace

SpectralIndicator::SpectralIndicator(arma::uword clusters, const IndicatorOptions& options)
    : clusters_(clusters), options_(options) {
  if (options.adapt_alpha) {
    detail::require_positive(options.alpha, "an alpha that is adapted");
  }
  detail::require_not_negative(options.alpha, "alpha");
}

void SpectralIndicator::start(AlternatingState& state, const Turn& turn) const {
  detail::require_cluster_count(clusters_, turn.kernels.points());
  state.alpha = options_.alpha;
}

BlockStep SpectralIndicator::update(AlternatingState& state, const Turn& /*turn*/) {
  const arma::uword components =
      options_.adapt_alpha ? detail::connected_components(state.graph).sizes.n_elem : clusters_;
  // With too many components any of them could be chosen, and the last P says which to rejoin.
  if (components <= clusters_ || state.embedding.is_empty()) {
    state.embedding = lowest_eigenvectors(state.graph, clusters_);
  }
  const double term = state.alpha * detail::roughness(state.graph, state.embedding);
  if (components != clusters_) {
    adapt(state.alpha, components < clusters_);
  }
  return {.term = term, .settled = components == clusters_};
}

void SpectralIndicator::adapt(double& alpha, bool raise) {
  if (raise != raised_) {
    factor_ = std::max(std::sqrt(factor_), 1.2);
  }
  raised_ = raise;
  alpha = std::clamp(raise ? alpha * factor_ : alpha / factor_, 1e-12, 1e12);
}

void SpectralIndicator::finish(AlternatingState& state, const Turn& turn) const {
  const arma::uword count = detail::connected_components(state.graph).sizes.n_elem;
  if (options_.adapt_alpha && count != clusters_) {
    state.warnings.push_back(detail::concat("adapting alpha left ", count,
                                            count == 1 ? " component" : " components", ", not ",
                                            clusters_));
  }
  if (count < clusters_) {
    state.clusters =
        kmeans(arma::normalise(state.embedding, 2, 1), clusters_, {.seed = turn.seed}).clusters;
    return;
  }
  const Clustering grouped = ncut(arma::mat(arma::abs(state.graph)), clusters_, {}, Strays::keep);
  state.clusters = grouped.clusters;
  std::ranges::copy(grouped.warnings, std::back_inserter(state.warnings));
}

LabelIndicator::LabelIndicator(Labels labels, double alpha)
    : labels_(std::move(labels)), alpha_(alpha) {
  detail::require_not_negative(alpha, "alpha");
}

void LabelIndicator::start(AlternatingState& state, const Turn& turn) const {
  detail::require_labels(labels_, turn.kernels.points());
  state.alpha = alpha_;
}

BlockStep LabelIndicator::update(AlternatingState& state, const Turn& /*turn*/) const {
  state.embedding = classify(state.graph, labels_, GFHF{}).scores;
  return {.term = state.alpha * detail::roughness(state.graph, state.embedding)};
}

}  // namespace gramsmith

#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/graphs/components.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/graphs/laplacian_spectrum.hpp>
#include <gramsmith/framework/linalg/matrix_checks.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/methods/indicators.hpp>
#include <gramsmith/solvers/alternation/variable_solver.hpp>

namespace gramsmith {
namespace {

/// The first α is this share of what cuts an edge between two clusters at once.
constexpr double first_alpha_share = 1.0 / 8;
/// α gives up after this many changes, or at this multiple of its usual start, beyond which the
/// rest of J would be lost in rounding.
constexpr std::size_t most_alpha_changes = 100;
constexpr double largest_alpha = 1e8;
constexpr double coarsest_eigenvectors = 1e-3;

detail::GraphMatrix symmetric_graph(const AlternatingState& state) {
  return state.directed ? detail::symmetric_part_of(state.matrix()) : state.matrix();
}

/// Learned views also show the edges that the first graph drops for their sign.
detail::GraphMatrix graph_of_views(const AlternatingState& state) {
  return state.views.weighted_mean(state.view_weights()).visit_matrix([](const auto& mean) {
    return detail::GraphMatrix(undirected(mean));
  });
}

}  // namespace

Components::Components(arma::uword clusters, std::optional<double> alpha, bool adapts)
    : clusters_(clusters), alpha_(alpha), adapts_(adapts) {
  if (alpha && adapts) {
    detail::require_positive(*alpha, "an alpha that is adapted");
  }
  detail::require_not_negative(alpha.value_or(0.0), "alpha");
}

void Components::start(AlternatingState& state, const Turn& turn) const {
  detail::require_cluster_count(clusters_, turn.points());
  state.wanted_components = clusters_;
  if (state.embedding.n_cols != clusters_) {
    state.embedding.reset();
  }
  if (state.embedding.is_empty() || (alpha_ && !adapts_)) {
    state.alpha = alpha_.value_or(0.0);
  }
}

// Between two clusters ‖P_i − P_j‖² is about 2k/n, and a row's weights are about 1.
double Components::first_alpha(const AlternatingState& state) const {
  const arma::vec weights = state.view_weights();
  const double pull =
      state.self_weighted ? arma::accu(arma::clamp(weights, 0.0, 1.0)) : arma::accu(weights);
  const double curvature = state.curvature + (2 * state.pull * pull);
  const double size = static_cast<double>(state.matrix().size()) / static_cast<double>(clusters_);
  return (curvature > 0.0 ? curvature : 1.0) *
         (adapts_ ? first_alpha_share * size : BlockDiagonal::share);
}

BlockStep Components::update(AlternatingState& state, const Turn& turn) {
  used_alpha_ = state.alpha;
  if (state.matrix().size() == 0) {
    return {.settled = false};
  }
  const bool is_first = state.embedding.is_empty();
  const bool on_kernels = turn.kernels.size() > 0;
  const detail::GraphMatrix graph =
      is_first && state.learns_views && !adapts_ ? graph_of_views(state) : symmetric_graph(state);
  const detail::ComponentMap components = detail::connected_components(graph);
  const arma::uword count = components.sizes.n_elem;
  // With too many components any of them could be chosen, and the last P says which to rejoin.
  // Once there were k, a graph with fewer only needs a larger α.
  reached_ = reached_ && count <= clusters_;
  if (!adapts_ || is_first || count == clusters_ || (count < clusters_ && !reached_)) {
    state.embedding = on_kernels ? detail::lowest_laplacian_vectors(graph.dense(), clusters_)
                                 : detail::lowest_laplacian_vectors(
                                       graph, components, clusters_, state.embedding,
                                       std::min(turn.accuracy, coarsest_eigenvectors));
  }
  reached_ = !on_kernels && (reached_ || count == clusters_);
  if (is_first && !alpha_) {
    state.alpha = first_alpha(state);
  }
  if (on_kernels) {
    factor_ = factor_ > 0.0 ? factor_ : 4.0;
    return {.settled = !adapts_ || adapt(state, count, false)};
  }
  return {.settled = adapts_ ? adapt(state, count, is_first) : !is_first};
}

bool Components::adapt(AlternatingState& state, arma::uword components, bool is_first) {
  // α only removes edges, so it cannot join the components of a graph that it had no part in.
  if (is_first && components > clusters_) {
    changes_ = most_alpha_changes;
    state.alpha = 0.0;
  }
  if (components < clusters_ && state.kernel.is_empty() &&
      state.alpha > largest_alpha * first_alpha(state)) {
    changes_ = most_alpha_changes;
  }
  if (components == clusters_ || changes_ == most_alpha_changes) {
    return true;
  }
  if (!is_first) {
    const bool raise = components < clusters_;
    factor_ = factor_ > 0.0 ? factor_ : 2.0;
    factor_ = raise == raised_ ? factor_ : std::max(std::sqrt(factor_), 1.2);
    raised_ = raise;
    state.alpha = raise ? state.alpha * factor_ : state.alpha / factor_;
    state.alpha = state.kernel.is_empty() ? state.alpha : std::clamp(state.alpha, 1e-12, 1e12);
    ++changes_;
  }
  return false;
}

double Components::value(const AlternatingState& state) const {
  return used_alpha_ * detail::roughness(state.matrix(), state.embedding);
}

void Components::finish(AlternatingState& state, const Turn& turn) const {
  const arma::uword count = state.components;
  if (adapts_ && count != clusters_) {
    const bool never_joined = count > clusters_ && state.alpha == 0.0;
    const bool is_crowded = state.kernel.is_empty() && 2 * clusters_ > turn.points();
    state.warnings.push_back(detail::concat(
        never_joined ? "before any edge is removed the graph has " : "adapting alpha left ", count,
        count == 1 ? " component" : " components", ", not ", clusters_,
        never_joined ? "; more neighbours may join them" : "",
        is_crowded ? "; without loops, each needs two points" : ""));
  }
  if (count < clusters_) {
    state.clusters =
        kmeans(arma::normalise(state.embedding, 2, 1), clusters_, {.seed = turn.seed}).clusters;
    return;
  }
  const Clustering grouped = state.matrix().visit_matrix(
      [this](const auto& graph) { return ncut(undirected(graph), clusters_, {}, Strays::keep); });
  state.clusters = grouped.clusters;
  // The other methods' graphs go on to a cut of their own, which says how it groups them.
  if (!state.kernel.is_empty()) {
    std::ranges::copy(grouped.warnings, std::back_inserter(state.warnings));
  }
}

LabelIndicator::LabelIndicator(Labels labels, double alpha)
    : labels_(std::move(labels)), alpha_(alpha) {
  detail::require_not_negative(alpha, "alpha");
}

void LabelIndicator::start(AlternatingState& state, const Turn& turn) const {
  detail::require_labels(labels_, turn.points());
  state.alpha = alpha_;
}

BlockStep LabelIndicator::update(AlternatingState& state, const Turn& /*turn*/) const {
  state.embedding = symmetric_graph(state).visit_matrix(
      [this](const auto& graph) { return classify(graph, labels_, GFHF{}).scores; });
  return {.term = state.alpha * detail::roughness(state.matrix(), state.embedding)};
}

}  // namespace gramsmith

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>
#include <gramsmith/learners/clustering/planted_partition.hpp>
#include <gramsmith/learners/embedding/trimmed_graph.hpp>

namespace gramsmith::detail {
namespace {

// Chosen on LFR graphs of 1,000 and 2,000 nodes, with mixing from 0.3 to 0.6.
constexpr int most_sweeps = 20;
constexpr double settled_change = 1e-3;
constexpr int fitting_rounds = 2;
/// Clusters that lose less of their weight are drawn by a shape, as in a mesh, and not by chance.
constexpr double least_noise = 0.02;
/// A node, a pair or three nodes are never a cluster.
constexpr arma::uword least_community = 4;

/// The weight within each cluster, and at its nodes.
struct Blocks {
  arma::vec inner;
  arma::vec volumes;

  [[nodiscard]] double total() const { return arma::accu(volumes); }
  [[nodiscard]] arma::vec expected() const { return arma::square(volumes) / total(); }

  /// At the best rates, up to a constant.
  [[nodiscard]] double log_likelihood() const {
    const auto term = [](double seen, double by_chance) {
      return seen > 0.0 && by_chance > 0.0 ? seen * std::log(seen / by_chance) : 0.0;
    };
    const arma::vec chance = expected();
    double sum = term(total() - arma::accu(inner), total() - arma::accu(chance));
    for (arma::uword cluster = 0; cluster < inner.n_elem; ++cluster) {
      sum += term(inner[cluster], chance[cluster]);
    }
    return sum;
  }
};

Blocks blocks_of(const arma::sp_mat& edges, const arma::uvec& clusters, arma::uword k) {
  Blocks blocks{arma::vec(k), arma::vec(k)};
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    const arma::uword cluster = clusters[edge.col()];
    blocks.volumes[cluster] += *edge;
    blocks.inner[cluster] += clusters[edge.row()] == cluster ? *edge : 0.0;
  }
  return blocks;
}

/// Each node's probabilities of the clusters, as a column.
class Beliefs {
 public:
  Beliefs(const arma::sp_mat& edges, const arma::uvec& clusters, arma::uword k)
      : edges_(edges),
        degrees_(sums_of_rows(edges)),
        beliefs_(arma::eye(k, k).eval().cols(clusters)),
        blocks_(blocks_of(edges, clusters, k)) {}

  /// Fits the rates, and then each node in turn. Returns the mean change of a node.
  double sweep() {
    const arma::vec expected = blocks_.expected();
    const double total = blocks_.total();
    const double between =
        (total - arma::accu(blocks_.inner) + 1) / (total - arma::accu(expected) + 1);
    // One edge at the common rate keeps that of a small cluster finite.
    const double common = arma::accu(blocks_.inner) / arma::accu(expected);
    const arma::vec within =
        arma::clamp((blocks_.inner + common) / (expected + 1), 1.01 * between, arma::datum::inf);
    const arma::vec reward = arma::log(within / between);
    const arma::vec cost = (within - between) / total;
    const arma::vec prior = arma::log(arma::sum(beliefs_, 1) + 1);

    double change = 0.0;
    arma::vec pull(beliefs_.n_rows);
    arma::vec next(beliefs_.n_rows);
    for (arma::uword node = 0; node < beliefs_.n_cols; ++node) {
      sum_neighbors(node, pull);
      const double degree = degrees_[node];
      blocks_.volumes -= degree * beliefs_.col(node);
      next = prior + reward % pull - degree * cost % blocks_.volumes;
      // The floor keeps subnormal numbers, which are slow, out of the sums.
      next = arma::exp(arma::clamp(next - next.max(), -50.0, 0.0));
      next /= arma::accu(next);
      blocks_.volumes += degree * next;
      blocks_.inner += 2 * pull % (next - beliefs_.col(node));
      change += arma::accu(arma::abs(next - beliefs_.col(node)));
      beliefs_.col(node) = next;
    }
    return change / static_cast<double>(beliefs_.n_cols);
  }

  [[nodiscard]] arma::uvec clusters() const { return arma::index_max(beliefs_).t(); }

 private:
  void sum_neighbors(arma::uword node, arma::vec& sum) const {
    sum.zeros();
    for (arma::uword at = edges_.col_ptrs[node]; at < edges_.col_ptrs[node + 1]; ++at) {
      sum += edges_.values[at] * beliefs_.unsafe_col(edges_.row_indices[at]);
    }
  }

  const arma::sp_mat& edges_;
  arma::vec degrees_;
  arma::mat beliefs_;
  Blocks blocks_;
};

/// A cluster's regularised cut in two.
struct Bisection {
  /// The nodes of the second half. It is empty if a half would be too small.
  arma::uvec moved{};
  Blocks halves{};
};

Bisection bisect(const arma::sp_mat& edges, const arma::vec& degrees, const arma::uvec& nodes) {
  const arma::sp_mat part = sparse_subgraph(edges, nodes);
  if (nodes.n_elem < 2 * least_community || part.n_nonzero == 0) {
    return {};
  }
  const WeightedGraph graph(part);
  const SpectralEmbedding embedding = spectral_embedding(
      graph, no_copies(nodes.n_elem), 2, {degree_damping(graph.edge_counts()), 1e-4});
  const arma::uvec sides = kmeans(arma::normalise(embedding.vectors, 2, 1), 2).clusters;
  const Groups halves = groups_of(sides, 2);
  if (std::min(halves[0].n_elem, halves[1].n_elem) < least_community) {
    return {};
  }
  return {nodes(halves[1]),
          {blocks_of(part, sides, 2).inner,
           {arma::accu(degrees(nodes(halves[0]))), arma::accu(degrees(nodes(halves[1])))}}};
}

Blocks after(Blocks blocks, const Bisection& split, arma::uword cluster, arma::uword empty) {
  const arma::uvec both{cluster, empty};
  blocks.inner(both) = split.halves.inner;
  blocks.volumes(both) = split.halves.volumes;
  return blocks;
}

/// An empty cluster takes half of the one whose split is most likely. Returns whether all could.
bool fill_empty_clusters(const arma::sp_mat& edges, arma::uword k, arma::uvec& clusters) {
  const arma::vec degrees = sums_of_rows(edges);
  Blocks blocks = blocks_of(edges, clusters, k);
  std::vector<std::optional<Bisection>> splits(k);
  for (const arma::uword empty : arma::uvec(arma::find(blocks.volumes == 0.0))) {
    const Groups groups = groups_of(clusters, k);
    arma::vec merits(k, arma::fill::value(-arma::datum::inf));
    std::vector<arma::uvec> moved(k);
    for (arma::uword cluster = 0; cluster < k; ++cluster) {
      std::optional<Bisection>& split = splits[cluster];
      if (!split) {
        split = bisect(edges, degrees, groups[cluster]);
      }
      if (moved[cluster] = split->moved; !split->moved.is_empty()) {
        merits[cluster] = after(blocks, *split, cluster, empty).log_likelihood();
      }
    }
    const arma::uword best = merits.index_max();
    if (moved[best].is_empty()) {
      return false;
    }
    clusters(moved[best]).fill(empty);
    blocks = blocks_of(edges, clusters, k);
    splits[best] = splits[empty] = std::nullopt;
  }
  return true;
}

}  // namespace

std::shared_ptr<const arma::sp_mat> network_edges(const WeightedGraph& graph) {
  const arma::vec counts = graph.edge_counts();
  if (counts.max() == 0.0 || 2 * arma::mean(counts) > static_cast<double>(graph.size())) {
    return nullptr;
  }
  const arma::sp_mat edges = graph.sparse();
  const arma::vec weights = arma::nonzeros(edges);
  // An edge that is listed one way has half the weight of one that is listed both ways.
  if (!is_network(counts) && arma::unique(weights).eval().n_elem > 2) {
    return nullptr;
  }
  return std::make_shared<const arma::sp_mat>(edges / arma::mean(weights));
}

void fit_planted_partition(const arma::sp_mat& edges, arma::uword k, arma::uvec& numbers) {
  const arma::uvec nodes = arma::find(numbers < k && sums_of_rows(edges) > 0.0);
  const arma::sp_mat among = sparse_subgraph(edges, nodes);
  arma::uvec clusters = numbers(nodes);
  if (const Blocks start = blocks_of(among, clusters, k);
      start.volumes.min() == 0.0 || arma::accu(start.inner) >= (1 - least_noise) * start.total()) {
    return;
  }
  LongStep step("refining the clusters");
  for (int round = 0; round < fitting_rounds; ++round) {
    Beliefs beliefs(among, clusters, k);
    for (int sweep = 0; sweep < most_sweeps && beliefs.sweep() > settled_change; ++sweep) {
      step.advance();
    }
    clusters = beliefs.clusters();
    const bool is_whole = arma::unique(clusters).eval().n_elem == k;
    if (!is_whole && !fill_empty_clusters(among, k, clusters)) {
      return;
    }
    numbers(nodes) = clusters;
    if (is_whole) {
      return;
    }
  }
}

}  // namespace gramsmith::detail

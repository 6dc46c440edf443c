#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/clustering/attachment.hpp>

namespace gramsmith::detail {
namespace {

void attach_by_edges(const WeightedGraph& graph, arma::uword k, arma::uvec& numbers) {
  const arma::uvec open = arma::find(numbers == k);
  if (open.is_empty()) {
    return;
  }
  arma::ivec classes = arma::conv_to<arma::ivec>::from(numbers);
  classes(open).fill(-1);
  const Labels found = classify(graph, Labels(classes), GFHF{}).labels;
  for (const arma::uword node : open) {
    if (const auto label = found[node]) {
      numbers[node] = std::stoul(found.class_names()[*label]);
    }
  }
}

void attach_by_distances(const WeightedGraph& graph, const NodeFacts& facts, arma::uword k,
                         arma::uvec& numbers) {
  const arma::uvec open = arma::find(numbers == k);
  if (open.is_empty()) {
    return;
  }
  const arma::uvec placed = arma::find(numbers < k);
  for (const arma::uvec& component : graph.subgraph(open).components()) {
    arma::vec nearest(placed.n_elem, arma::fill::value(arma::datum::inf));
    for (const arma::uword node : arma::uvec(open(component))) {
      nearest = arma::min(nearest, facts.distances(node)(placed));
    }
    if (nearest.min() < arma::datum::inf) {
      numbers(open(component)).fill(numbers[placed[nearest.index_min()]]);
    }
  }
}

}  // namespace

void attach_strays(const WeightedGraph& graph, const NodeFacts& facts, arma::uword k,
                   arma::uvec& numbers) {
  attach_by_edges(graph, k, numbers);
  if (facts.input) {
    attach_by_edges(*facts.input, k, numbers);
  }
  if (facts.distances) {
    attach_by_distances(graph, facts, k, numbers);
  }
}

std::string share_last_cluster(const Groups& components, arma::uword k, arma::uvec& numbers) {
  bool shared = false;
  for (const arma::uvec& component : components) {
    if (numbers[component.front()] == k) {
      numbers(component).fill(numbers[components.front().front()]);
      shared = true;
    }
  }
  return concat("the graph has ", k - 1 + components.size(), " components for ", k,
                " clusters, so none was split and the smallest ",
                shared ? concat(components.size(), " share one cluster")
                       : concat(components.size() - 1, " joined the nearest cluster"));
}

void place_at_centres(const arma::uvec& nodes, const arma::uvec& numbers, arma::mat& embedding) {
  const arma::uword k = embedding.n_cols;
  arma::mat centres(k + 1, k);
  for (arma::uword node = 0; !nodes.is_empty() && node < numbers.n_elem; ++node) {
    centres.row(numbers[node]) += embedding.row(node);
  }
  embedding.rows(nodes) = arma::normalise(centres, 2, 1).eval().rows(numbers(nodes));
}

void number_clusters(arma::uvec numbers, arma::uword k, Clustering& result) {
  result.unassigned = arma::find(numbers == k);
  const arma::uvec assigned = arma::find(numbers < k);
  numbers(assigned) = number_by_first_appearance(numbers(assigned));
  numbers(result.unassigned).zeros();
  result.clusters = std::move(numbers);
  if (!result.unassigned.is_empty()) {
    result.warnings.push_back(concat(result.unassigned.n_elem, " of the ", result.clusters.n_elem,
                                     " nodes are strays that touch no cluster, so they have none"));
  }
}

}  // namespace gramsmith::detail

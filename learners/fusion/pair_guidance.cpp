#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include <gramsmith/framework/linalg/block_products.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/affinities/entropic_affinity.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/fusion/coordinates.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>
#include <gramsmith/learners/fusion/pair_metric.hpp>

namespace gramsmith {
namespace detail {
namespace {

// Chosen on twenty public sets, with a pair for every five points.
/// Of a point's coordinates, what its neighbours' mean makes up.
constexpr double smoothing_share = 0.5;
/// Of the graph, what the new metric makes up once there are many more pairs than `few_pairs`.
constexpr double metric_share = 0.8;
constexpr double few_pairs = 4.0;
/// A pair spreads to this many neighbours of each point, which together take `spread_share` of it.
constexpr arma::uword spread_neighbors = 5;
constexpr double spread_share = 0.6;
/// A pair that looks wrong may yet be the only link between two parts of a group.
constexpr double least_pair_weight = 0.05;
/// The share of a `different` pair that weakens an edge by a factor of e.
constexpr double cutting_share = 0.03;

/// A contradiction says nothing.
KnownPairs without_contradictions(const KnownPairs& distinct) {
  KnownPairs kept;
  std::ranges::set_difference(distinct.same, distinct.different, std::back_inserter(kept.same));
  std::ranges::set_difference(distinct.different, distinct.same,
                              std::back_inserter(kept.different));
  return kept;
}

/// A column for each point of a pair: how it shares that pair with its nearest neighbours.
arma::sp_mat neighborhoods(const arma::sp_mat& graph, const arma::vec& pair_counts) {
  return sparse_by_columns(
      "spreading the pairs", arma::size(graph), [&](arma::uword point, auto& entries) {
        if (pair_counts[point] == 0.0) {
          return;
        }
        for (arma::uword at = graph.col_ptrs[point]; at < graph.col_ptrs[point + 1]; ++at) {
          entries.push_back({graph.row_indices[at], graph.values[at]});
        }
        std::ranges::stable_sort(entries, std::greater(), &ColumnEntry::value);
        entries.resize(std::min<std::size_t>(entries.size(), spread_neighbors));
        double total = 0.0;
        for (const ColumnEntry& entry : entries) {
          total += entry.value;
        }
        for (ColumnEntry& entry : entries) {
          entry.value *= spread_share / total;
        }
        entries.push_back({point, entries.empty() ? 1.0 : 1.0 - spread_share});
        std::ranges::sort(entries, {}, &ColumnEntry::row);
      });
}

arma::sp_mat among_neighbors(const arma::sp_mat& graph, const arma::sp_mat& pairs) {
  const arma::sp_mat shares = neighborhoods(graph, sums_of_rows(pairs));
  return symmetric_part(shares * pairs * shares.t());
}

/// The edges of a `same` pair together weigh a mean degree, times its entry of `weights`.
arma::sp_mat change_by_pairs(const WeightedGraph& graph, const KnownPairs& pairs,
                             const arma::vec& weights) {
  const arma::sp_mat edges = graph.sparse();
  const double degree = arma::mean(graph.degrees());
  const arma::sp_mat lost =
      edges % with_entries(among_neighbors(edges, matrix_of_pairs(pairs.different, graph.size())),
                           [](arma::uword, arma::uword, double share) {
                             return 1.0 - std::exp(-std::min(share / cutting_share, 10.0));
                           });
  return weighted_sum(degree > 0.0 ? degree : 1.0,
                      among_neighbors(edges, matrix_of_pairs(pairs.same, graph.size(), weights)),
                      -1.0, lost);
}

/// Mixes `graph` with the neighbour graph under a metric in which the pairs are close. Returns the
/// trust in each.
arma::vec learn_from_pairs(GraphMatrix& graph, const arma::mat& coordinates,
                           const std::vector<Pair>& same, arma::uword neighbors) {
  const arma::sp_mat edges =
      graph.visit_matrix([](const auto& form) { return arma::sp_mat(form); });
  const arma::mat smooth = with_unit_spread(
      (1 - smoothing_share) * coordinates +
      smoothing_share * mean_of_neighbors(edges, coordinates, arma::ones(edges.n_rows)));
  arma::vec trust = trust_in_pairs(evened(smooth), same);
  const Copies copies = copies_among_rows(coordinates);
  const arma::mat points =
      rows_at(evened(product_in_blocks(smooth, Form::plain, axes_of_pairs(smooth, same, trust))),
              copies.originals(copies.place));
  const double share = metric_share * arma::accu(trust) / (arma::accu(trust) + few_pairs);
  graph = GraphMatrix(
      weighted_sum(1 - share, edges, share, entropic_graph(points, copies, neighbors).graph));
  return trust;
}

}  // namespace

arma::sp_mat matrix_of_pairs(const std::vector<Pair>& pairs, arma::uword points,
                             const arma::vec& weights) {
  arma::umat ends(2, pairs.size());
  for (arma::uword pair = 0; pair < pairs.size(); ++pair) {
    ends.col(pair) = arma::uvec{pairs[pair].first, pairs[pair].second};
  }
  const arma::sp_mat one_way(true, ends,
                             weights.is_empty() ? arma::vec(arma::ones(pairs.size())) : weights,
                             points, points);
  return one_way + one_way.t();
}

std::optional<PairFacts> guide_by_pairs(GraphMatrix& graph, const arma::mat& coordinates,
                                        const KnownPairs& given, arma::uword neighbors) {
  KnownPairs pairs = without_contradictions(distinct_pairs(given, graph.size()));
  if (pairs.size() == 0) {
    return std::nullopt;
  }
  arma::vec weights;
  if (coordinates.n_cols > 1 && !coordinates.is_zero() && !pairs.same.empty()) {
    weights = arma::clamp(learn_from_pairs(graph, coordinates, pairs.same, neighbors),
                          least_pair_weight, 1.0);
  }
  PairFacts facts{std::move(pairs), WeightedGraph(GraphMatrix(WeightedGraph(graph).sparse()))};
  graph.modify([&](auto& matrix) { matrix += change_by_pairs(facts.graph, facts.pairs, weights); });
  return facts;
}

}  // namespace detail

arma::sp_mat spread_pairs(const WeightedGraph& graph, const KnownPairs& pairs) {
  return detail::change_by_pairs(
      graph, detail::without_contradictions(detail::distinct_pairs(pairs, graph.size())), {});
}

KnownPairs broken_pairs(const KnownPairs& pairs, const Labels& groups) {
  const auto together = [&](const Pair& pair) {
    return groups[pair.first].has_value() && groups[pair.first] == groups[pair.second];
  };
  KnownPairs broken = detail::distinct_pairs(pairs, groups.size());
  std::erase_if(broken.same, together);
  std::erase_if(broken.different, std::not_fn(together));
  return broken;
}

}  // namespace gramsmith

#include <algorithm>
#include <cmath>

#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/framework/linalg/indices.hpp>
#include <gramsmith/framework/linalg/sparse_columns.hpp>
#include <gramsmith/learners/clustering/consensus.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>
#include <gramsmith/learners/clustering/pair_refinement.hpp>
#include <gramsmith/learners/clustering/piece_annealing.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>

namespace gramsmith::detail {
namespace {

// Chosen on twenty public sets, with a pair for every five points.
/// What all of the weight staying within the clusters is worth, in log-likelihood for each point.
constexpr double cut_worth = 3.0;
constexpr double usual_points_per_pair = 5.0;
constexpr arma::uword annealing_runs = 6;
constexpr int vote_steps = 3;
/// Of a point's vote, what goes to all clusters alike.
constexpr double doubt = 0.001;

/// `members` has a row for each piece, with a 1 for each of its nodes.
Pieces pieces_of(const arma::sp_mat& members, const arma::sp_mat& edges, const KnownPairs& pairs,
                 arma::uword k) {
  const auto summed = [&](const arma::sp_mat& matrix) {
    return arma::mat(members * matrix * members.t());
  };
  const arma::mat weights = summed(edges);
  const auto n = static_cast<double>(members.n_nonzero);
  // A few pairs each count for more, or they would change nothing.
  const double points =
      std::min(n, std::sqrt(n * usual_points_per_pair * static_cast<double>(pairs.size())));
  return {weights.is_zero() ? weights : arma::mat(weights / arma::accu(weights)),
          summed(matrix_of_pairs(pairs.same, edges.n_rows)) / 2,
          summed(matrix_of_pairs(pairs.different, edges.n_rows)) / 2, sums_of_rows(members) / n,
          cut_worth * points / static_cast<double>(k)};
}

/// A row of shares for each node, from the clusters of the nodes a few steps away.
arma::mat votes_of(const WeightedGraph& graph, const arma::uvec& numbers, arma::uword k) {
  arma::mat votes = arma::eye(k + 1, k).eval().rows(numbers);
  for (int step = 0; step < vote_steps; ++step) {
    votes = arma::normalise(graph.times(votes), 1, 1);
  }
  return (1 - doubt) * votes + doubt / static_cast<double>(k);
}

}  // namespace

void regroup_pieces(const PairFacts& facts, const arma::mat& finer, arma::uword k,
                    std::uint64_t seed, arma::uvec& numbers) {
  if (finer.is_empty()) {
    return;
  }
  const arma::uvec nodes = arma::find(numbers < k);
  const arma::sp_mat edges = facts.graph.sparse();
  const arma::sp_mat placing = identity_columns(nodes, numbers.n_elem).t();
  arma::umat runs = arma::repmat(arma::uvec(numbers(nodes)), 1, annealing_runs + 1);
  LongStep step("fitting the pairs", annealing_runs);
  for (arma::uword run = 0; run < annealing_runs; ++run, step.advance()) {
    const arma::uword count =
        std::min(finer.n_cols - ((finer.n_cols - k) * (run % 3) / 4), nodes.n_elem);
    const arma::mat points = arma::normalise(finer(nodes, indices_below(count)), 2, 1);
    // A piece that the cut divides becomes several.
    const arma::uvec piece_of = number_by_first_appearance(
        k * kmeans(points, count, {1, seed + run}).clusters + numbers(nodes));
    arma::uvec start(piece_of.max() + 1);
    start(piece_of) = numbers(nodes);
    const Pieces pieces =
        pieces_of(identity_columns(piece_of, start.n_elem) * placing, edges, facts.pairs, k);
    runs.col(run) = annealed(pieces, start, k, seed + run)(piece_of);
  }
  numbers(nodes) = consensus(runs, k);
}

void move_paired_points(const PairFacts& facts, const Copies& copies, arma::uword k,
                        arma::uvec& numbers) {
  const arma::sp_mat said = matrix_of_pairs(facts.pairs.same, numbers.n_elem) -
                            matrix_of_pairs(facts.pairs.different, numbers.n_elem);
  const arma::mat votes = votes_of(facts.graph, numbers, k);
  arma::vec sizes(k + 1);
  for (const arma::uword cluster : numbers) {
    ++sizes[cluster];
  }
  const double by_chance = arma::accu(arma::square(arma::normalise(sizes.head(k), 1)));
  const double pull = worth_of_keeping(by_chance);
  const double push = worth_of_keeping(1 - by_chance);
  arma::uvec alike(copies.originals.n_elem);
  for (const arma::uword place : copies.place) {
    ++alike[place];
  }
  // Of two points that disagree, the less certain one gives way.
  for (const arma::uword point : arma::uvec(arma::stable_sort_index(arma::max(votes, 1)))) {
    if (said.col_ptrs[point] == said.col_ptrs[point + 1] || numbers[point] == k ||
        sizes[numbers[point]] == 1 || alike[copies.place[point]] > 1) {
      continue;
    }
    arma::vec merits(k + 1);
    merits.head(k) = arma::log(votes.row(point)).t();
    for (auto pair = said.begin_col(point); pair != said.end_col(point); ++pair) {
      merits[numbers[pair.row()]] += *pair > 0.0 ? pull : -push;
    }
    --sizes[numbers[point]];
    numbers[point] = merits.head(k).index_max();
    ++sizes[numbers[point]];
  }
}

}  // namespace gramsmith::detail

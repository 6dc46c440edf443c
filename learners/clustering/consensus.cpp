#include <gramsmith/framework/base/long_step.hpp>
#include <gramsmith/learners/clustering/consensus.hpp>

namespace gramsmith::detail {
namespace {

constexpr int most_consensus_rounds = 10;

/// A row for each cluster: the shares of its points that have each of the `marks`.
arma::mat centres_of_marks(const arma::umat& marks, const arma::uvec& clusters, arma::uword k) {
  arma::mat centres(k, k * marks.n_rows);
  for (arma::uword point = 0; point < clusters.n_elem; ++point) {
    for (const arma::uword mark : marks.unsafe_col(point)) {
      ++centres(clusters[point], mark);
    }
  }
  return arma::normalise(centres, 1, 1) * static_cast<double>(marks.n_rows);
}

/// Lloyd's method, until a cluster would be empty. Returns the merit, which the inertia takes from.
double settle_on_marks(const arma::umat& marks, arma::uword k, arma::uvec& clusters) {
  for (int round = 0;; ++round) {
    const arma::mat centres = centres_of_marks(marks, clusters, k);
    const arma::vec squares = arma::sum(arma::square(centres), 1);
    arma::uvec next(clusters.n_elem);
    arma::uvec is_used(k);
    arma::vec nearness(k);
    for (arma::uword point = 0; point < next.n_elem; ++point) {
      nearness = -squares / 2;
      for (const arma::uword mark : marks.unsafe_col(point)) {
        nearness += centres.unsafe_col(mark);
      }
      next[point] = nearness.index_max();
      is_used[next[point]] = 1;
    }
    if (round == most_consensus_rounds || !arma::all(is_used) || arma::all(next == clusters)) {
      return arma::accu(squares(clusters));
    }
    clusters = std::move(next);
  }
}

}  // namespace

arma::uvec consensus(const arma::umat& runs, arma::uword k) {
  arma::umat marks = runs.t();
  marks.each_col() += k * arma::regspace<arma::uvec>(0, runs.n_cols - 1);
  arma::uvec best;
  double best_merit = -1.0;
  LongStep step("finding a consensus", runs.n_cols);
  for (arma::uword run = 0; run < runs.n_cols; ++run, step.advance()) {
    arma::uvec clusters = runs.col(run);
    if (const double merit = settle_on_marks(marks, k, clusters); merit > best_merit) {
      best_merit = merit;
      best = std::move(clusters);
    }
  }
  return best;
}

}  // namespace gramsmith::detail

#pragma once

#include <cstdint>

#include <armadillo>

namespace gramsmith::detail {

/// Small groups of nodes, and the sums of what links each two of them.
struct Pieces {
  arma::mat weights;
  /// Half of each pair stands on either side of the diagonal.
  arma::mat same;
  arma::mat different;
  /// Shares of the nodes.
  arma::vec sizes;
  /// What a cluster adds to the merit if all of its weight stays within it.
  double cluster_worth;
};

/// What a pair gains in log-likelihood by being kept, if `by_chance` of all pairs would be.
double worth_of_keeping(double by_chance);

/// Each piece's cluster, after simulated annealing from `start`. All k stay in use.
arma::uvec annealed(const Pieces& pieces, const arma::uvec& start, arma::uword k,
                    std::uint64_t seed);

}  // namespace gramsmith::detail

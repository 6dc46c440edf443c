#pragma once

#include <cstdint>

#include <armadillo>

#include <gramsmith/learners/embedding/trimmed_graph.hpp>

// The steps after a cut that make it agree with known pairs, any of which may be wrong. In
// `numbers`, k stands for no cluster. All k stay in use.
namespace gramsmith::detail {

/// Cuts the graph into pieces by the eigenvectors in `finer`, and moves whole pieces between the
/// clusters, by simulated annealing on the cut and the likelihood of the pairs. The result is the
/// consensus of several such runs.
void regroup_pieces(const PairFacts& facts, const arma::mat& finer, arma::uword k,
                    std::uint64_t seed, arma::uvec& numbers);

/// Moves a point of a pair if its pairs outweigh its neighbours. One that has copies stays with
/// them.
void move_paired_points(const PairFacts& facts, const Copies& copies, arma::uword k,
                        arma::uvec& numbers);

}  // namespace gramsmith::detail

#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/views.hpp>

// The weights that the directed and alternating methods take from their data. Each scales with the
// input, so that the graph does not.
namespace gramsmith::detail {

double ssc_lambda(const arma::mat& gram);
double lsr_lambda(const arma::mat& gram);
double lrr_lambda(const arma::mat& gram);
double rmsc_lambda(const Views& steps);
double sds_r(const arma::mat& graph);

/// The mean of the weights that give each point exactly this many neighbours, as in the paper. If
/// that would split off points where they lie thinly, it is twice the weight that keeps them on.
double can_gamma(const arma::mat& squares, arma::uword neighbors);
double can_gamma(const arma::sp_mat& squares, arma::uword neighbors);

}  // namespace gramsmith::detail

#pragma once

#include <functional>

#include <armadillo>

// Solvers for (L + diag(excess)) X = B, where L is the Laplacian of nonnegative weights with a zero
// diagonal. Where that is singular and B's columns sum to zero, they give one of the solutions.
namespace gramsmith::detail {

using LinearSolver = std::function<arma::mat(const arma::mat& right)>;

LinearSolver laplacian_solver(arma::mat weights, const arma::vec& excess);

inline constexpr arma::uword most_core_nodes = 8'000;

/// A factorisation. It is empty if its dense core would have more than `max_core` nodes.
LinearSolver factorized_laplacian(const arma::sp_mat& weights, const arma::vec& excess,
                                  arma::uword max_core);

/// That factorisation, or else conjugate gradients.
LinearSolver laplacian_solver(const arma::sp_mat& weights, const arma::vec& excess,
                              arma::uword max_core = most_core_nodes);

}  // namespace gramsmith::detail

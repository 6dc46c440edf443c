#pragma once

#include <cmath>

#include <armadillo>

// The nearest symmetric matrix to A with given row sums is A + u1ᵀ + 1uᵀ.
namespace gramsmith::detail {

/// The u that adds `deficit` to the row sums.
inline arma::vec row_shift(const arma::vec& deficit) {
  const auto n = static_cast<double>(deficit.n_elem);
  return (deficit - arma::accu(deficit) / (2 * n)) / n;
}

/// ‖u1ᵀ + 1uᵀ‖
inline double row_shift_norm(const arma::vec& shift) {
  const double total = arma::accu(shift);
  return std::sqrt(
      2 * ((static_cast<double>(shift.n_elem) * arma::dot(shift, shift)) + (total * total)));
}

/// The distance from a symmetric matrix to those with the given row sums.
inline double distance_to_row_sums(const arma::mat& graph, const arma::vec& sums) {
  return row_shift_norm(row_shift(sums - arma::sum(graph).t()));
}

}  // namespace gramsmith::detail

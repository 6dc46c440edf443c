#pragma once

#include <armadillo>

#include <gramsmith/framework/graphs/kernel_list.hpp>

namespace gramsmith {

struct BankOptions {
  /// Whether to z-score the columns first. Counts and tf-idf should be left as they are.
  bool standardize = true;
};

/// The twelve kernels of the SMKL paper, each with a unit diagonal, from features with a row for
/// each point. Rows are scaled to unit length. Seven kernels are exp(−d² / (2 (t·d_max)²)) for t =
/// 0.01, 0.05, 0.1, 1, 10, 50 and 100; the others are xᵀy, and (a + xᵀy)^b for a in {0, 1}, b in
/// {2, 4}.
KernelList kernel_bank(const arma::mat& features, const BankOptions& options = {});

/// Sparse features are not standardised.
KernelList kernel_bank(const arma::sp_mat& features);

/// The seven Gaussian kernels of the bank, from a matrix of distances.
KernelList gaussian_bank(const arma::mat& distances);

}  // namespace gramsmith

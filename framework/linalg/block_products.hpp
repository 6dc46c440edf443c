#pragma once

#include <armadillo>

#include <gramsmith/framework/linalg/lapack.hpp>

// Products on all threads that round alike for any number of them, as the BLAS's own do not.
namespace gramsmith::detail {

/// A B, with A in its form.
arma::mat product_in_blocks(const arma::mat& a, Form of_a, const arma::mat& b);

/// A B, for an A of few rows.
arma::mat product_in_blocks(const arma::mat& a, const arma::sp_mat& b);

}  // namespace gramsmith::detail

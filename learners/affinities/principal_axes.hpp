#pragma once

#include <armadillo>

// At most `most` axes, as orthonormal columns with the largest variance first. Those without any
// variance are left out, but one remains.
namespace gramsmith::detail {

/// Of points whose mean is zero.
arma::mat principal_axes(const arma::mat& points, arma::uword most);

/// Of `points` less their mean, which stay sparse.
arma::mat principal_axes(const arma::sp_mat& points, arma::uword most);

}  // namespace gramsmith::detail

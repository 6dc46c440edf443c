#pragma once

#include <optional>
#include <string>

#include <armadillo>

// Files often hold only half of a symmetric matrix.
namespace gramsmith::detail {

/// A matrix that differs from its transpose by at most this share was meant to be symmetric.
inline constexpr double nearly_symmetric = 0.05;

/// Square, with entries on one side of the diagonal and none on the other.
bool is_one_triangle(const arma::mat& matrix);
bool is_one_triangle(const arma::sp_mat& matrix);

/// Copies such a triangle to the other side, and returns a note that says so. A matrix that is not
/// finite stays as it is, so that its refusal names the right entry.
std::optional<std::string> mirror_triangle(arma::mat& matrix);
std::optional<std::string> mirror_triangle(arma::sp_mat& matrix);

}  // namespace gramsmith::detail

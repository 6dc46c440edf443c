#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <armadillo>

#include <gramsmith/framework/base/interval.hpp>

// `what` names the matrix in the message. Messages count rows and columns from 1.
namespace gramsmith::detail {

/// Beyond this, the size of LAPACK's eigensolver workspace overflows 32 bits.
inline constexpr arma::uword max_points = 32'766;

/// For work without n × n arrays. Memory often sets a lower limit.
inline constexpr arma::uword max_sparse_points = 10'000'000;

/// Up to this size a sparse or factored graph is made dense, for the sake of the direct methods.
inline constexpr arma::uword max_direct_points = 3'000;

void require_within_limit(arma::uword points);
void require_within_sparse_limit(arma::uword points);

/// Not empty, and finite.
void require_finite(const arma::mat& matrix, std::string_view what);
void require_finite(const arma::sp_mat& matrix, std::string_view what);

/// Square, finite and within the size limit.
void require_square(const arma::mat& matrix, std::string_view what);
void require_square(const arma::sp_mat& matrix, std::string_view what);

void require_nonnegative(const arma::mat& matrix, std::string_view what);
void require_nonnegative(const arma::sp_mat& matrix, std::string_view what);

/// For a set's or an objective's own data.
void require_points(arma::uword points, arma::uword input_points, std::string_view what);

/// ‖A − B‖², for matrices of one size.
double squares_between(const arma::mat& one, const arma::mat& other);

/// The symmetric part of a finite square matrix.
arma::mat checked_symmetric_part(const arma::mat& matrix, std::string_view what);

/// Zero or more. Infinity is allowed.
double checked_radius(double radius, std::string_view what);

double checked_finite(double parameter, std::string_view what);

/// Some finite number lies between its ends.
Interval checked_interval(Interval interval, std::string_view what);

/// For the weights of an objective, whose products must fit in single precision.
void require_positive(double parameter, std::string_view what);
void require_not_negative(double parameter, std::string_view what);

/// Replaces a square matrix by its symmetric part. Returns a warning that names the worst pair,
/// unless the change is at the level of rounding.
std::optional<std::string> symmetrize(arma::mat& matrix);
std::optional<std::string> symmetrize(arma::sp_mat& matrix);

}  // namespace gramsmith::detail

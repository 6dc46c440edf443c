#pragma once

#include <cstdint>

#include <armadillo>

#include <gramsmith/framework/linalg/matrix_checks.hpp>

namespace gramsmith::detail {

inline constexpr std::uint64_t max_entries = max_points * max_points;

/// Refuses an array past that limit. `copies` is how many times its size must still be free.
void require_dense(std::uint64_t rows, std::uint64_t columns, std::uint64_t slices, double copies);

arma::mat densify(const arma::sp_mat& matrix);

}  // namespace gramsmith::detail

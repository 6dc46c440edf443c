#pragma once

#include <string>

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// Distances such as 1 − correlation miss zero, on either side, by this share of the largest.
inline constexpr double distance_rounding = 1e-6;

/// "features", "similarity" or "kernels". Throws an InputError that asks for --kind where it is not
/// plain.
std::string infer_kind(const Dataset& data);

/// Whether a square matrix has a zero diagonal and obeys the triangle inequality, as distances and
/// the roots of squared distances do.
bool looks_like_distances(const arma::mat& matrix);

}  // namespace gramsmith::detail

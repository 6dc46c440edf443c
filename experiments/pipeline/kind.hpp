#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <gramsmith/experiments/pipeline/dataset.hpp>

namespace gramsmith::detail {

/// Distances such as 1 − correlation miss zero, on either side, by this share of the largest.
inline constexpr double distance_rounding = 1e-6;

/// The values of --kind, in the order of `DataKind`.
inline constexpr auto data_kind_names =
    std::to_array<std::string_view>({"features", "similarity", "distance", "edges", "kernels"});

std::optional<DataKind> kind_named(const std::optional<std::string>& name);

/// Completes a matrix of which only one triangle is filled, and then returns a note.
std::optional<std::string> mirror_triangle(Dataset& data);

/// "distance" only if the format tells so. Throws an InputError that asks for --kind where it is
/// not plain.
std::string infer_kind(const Dataset& data);

/// Whether a square matrix has a zero diagonal and obeys the triangle inequality, as distances and
/// the roots of squared distances do.
bool looks_like_distances(const arma::mat& matrix);

/// Whether the rows list the distances to each point's nearest neighbours.
bool looks_like_neighbor_list(const arma::sp_mat& matrix);

}  // namespace gramsmith::detail

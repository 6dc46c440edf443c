#pragma once

#include <optional>
#include <string>

#include <gramsmith/experiments/pipeline/dataset.hpp>

// Tells which kind of data a matrix holds, and checks that it does.
namespace gramsmith::detail {

/// Completes a matrix of which only one triangle is filled, and then returns a note.
std::optional<std::string> mirror_triangle(Dataset& data);

/// `distance` only if the format tells so. Throws an InputError that asks for the kind where it is
/// not plain.
DataKind infer_kind(const Dataset& data);

/// Whether a square matrix has a zero diagonal and obeys the triangle inequality, as distances and
/// the roots of squared distances do.
bool looks_like_distances(const arma::mat& matrix);

/// Whether the rows list the distances to each point's nearest neighbours.
bool looks_like_neighbor_list(const arma::sp_mat& matrix);

/// Refuses what is no matrix of distances, and makes the rest symmetric. A sparse one stays a
/// neighbour list, unless it has every pair. Returns a warning if the two ways of a pair differed.
std::optional<std::string> check_distances(Dataset& data);

}  // namespace gramsmith::detail

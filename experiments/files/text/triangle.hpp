#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <gramsmith/experiments/files/delimited/delimited.hpp>
#include <gramsmith/experiments/files/io/storage.hpp>

// A symmetric matrix of which a file lists one triangle.
namespace gramsmith::detail {

/// `values` are the rows of the triangle, one after another. Without a diagonal, that is zero.
arma::mat matrix_of_triangle(const arma::mat& values, std::size_t size, bool lower, bool diagonal);

/// Delimited text whose rows grow or shrink by one cell. Nothing, and `rest` is untouched, if the
/// `head` is not of that shape.
std::optional<Dataset> parse_triangle(std::span<const Row> head, RowReader& rest,
                                      const ReadOptions& options);

}  // namespace gramsmith::detail

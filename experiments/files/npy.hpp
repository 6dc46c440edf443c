#pragma once

#include <ostream>
#include <string_view>

#include <armadillo>

#include <gramsmith/experiments/files/dataset.hpp>

namespace gramsmith::detail {

/// A NumPy array of one or two dimensions: floats of 4 or 8 bytes, integers or booleans, in either
/// order and endianness.
arma::mat parse_npy(std::string_view bytes);

/// The same, or the slices of an array of three dimensions.
Datasets parse_npy_matrices(std::string_view bytes);

void write_npy(std::ostream& stream, const arma::mat& matrix);

}  // namespace gramsmith::detail

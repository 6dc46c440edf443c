#pragma once

#include <optional>

#include <gramsmith/experiments/files/io/storage.hpp>

namespace gramsmith::detail {

/// The axis along which an array of three dimensions is a list of matrices.
enum class StackAxis : unsigned char { first, last };

/// The kernels of an array of n × n × r or r × n × n, or else one matrix with a row for each image.
/// `usual` is the format's own axis, which counts where the sizes leave a choice.
Datasets split_stack(const arma::cube& stack, StackAxis usual, std::optional<DataKind> kind);

}  // namespace gramsmith::detail

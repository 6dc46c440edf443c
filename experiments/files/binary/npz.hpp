#pragma once

#include <memory>

#include <gramsmith/experiments/files/binary/variable_file.hpp>

namespace gramsmith::detail {

/// The arrays of `numpy.savez`. The parts of `scipy.sparse.save_npz` are one variable, `data`.
std::unique_ptr<VariableFile> open_npz(const Path& path);

/// A matrix for `scipy.sparse.load_npz`, and any names as the array `names`.
void write_npz(const Path& path, const arma::sp_mat& matrix, const Texts& names);

}  // namespace gramsmith::detail

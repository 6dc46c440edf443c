#pragma once

#include <armadillo>

#include <gramsmith/experiments/files/io/bytes.hpp>

namespace gramsmith::detail {

/// The matrix as `variable` and, if there are any, the names as `names`.
void write_mat(const Path& path, const char* variable, const arma::mat& matrix, const Texts& names);
void write_mat(const Path& path, const char* variable, const arma::sp_mat& matrix,
               const Texts& names);

}  // namespace gramsmith::detail

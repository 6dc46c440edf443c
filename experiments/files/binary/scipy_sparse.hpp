#pragma once

#include <string>

#include <armadillo>

#include <gramsmith/experiments/files/binary/zip_archive.hpp>

namespace gramsmith::detail {

/// Whether `scipy.sparse.save_npz` gives an array this name.
bool is_sparse_part(const std::string& name);

/// In any of its formats: csr, csc, bsr, coo or dia. With `keep_zeros`, a stored zero that is no
/// padding becomes the least normal number, as a neighbour list has it.
arma::sp_mat read_scipy_sparse(const ZipArchive& archive, bool keep_zeros);

}  // namespace gramsmith::detail

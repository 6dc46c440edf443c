#pragma once

#include <string>

#include <armadillo>

#include <gramsmith/experiments/files/zip_archive.hpp>

namespace gramsmith::detail {

/// Whether `scipy.sparse.save_npz` gives an array this name.
bool is_sparse_part(const std::string& name);

/// In any of its formats: csr, csc, bsr, coo or dia.
arma::sp_mat read_scipy_sparse(const ZipArchive& archive);

}  // namespace gramsmith::detail

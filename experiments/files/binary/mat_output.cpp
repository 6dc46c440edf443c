#include <algorithm>
#include <array>

#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/binary/mat_file.hpp>
#include <gramsmith/experiments/files/binary/mat_values.hpp>
#include <gramsmith/experiments/files/io/output_file.hpp>

namespace gramsmith::detail {
namespace {

MatVariable make_variable(const char* name, matio_classes kind, matio_types type,
                          std::array<std::size_t, 2> sizes, const void* data, int flags) {
  // matio only reads the data, but takes no const pointer.
  MatVariable variable{
      Mat_VarCreate(name, kind, type, 2, sizes.data(), const_cast<void*>(data), flags)};
  if (!variable) {
    throw std::bad_alloc();
  }
  return variable;
}

MatVariable cells_of_names(const Texts& names) {
  MatVariable cells = make_variable("names", MAT_C_CELL, MAT_T_CELL, {names.size(), 1}, nullptr, 0);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::u16string text = boost::locale::conv::utf_to_utf<char16_t>(names[index]);
    Mat_VarSetCell(cells.get(), static_cast<int>(index),
                   make_variable(nullptr, MAT_C_CHAR, MAT_T_UTF16, {1, text.size()}, text.data(), 0)
                       .release());
  }
  return cells;
}

/// In version 7.3, matio's time for cells grows with the square of their number.
MatVariable rows_of_names(const Texts& names) {
  std::u16string padded;
  for (std::size_t row = 0; row < names.size(); ++row) {
    const std::u16string text = boost::locale::conv::utf_to_utf<char16_t>(names[row]);
    padded.resize(std::max(padded.size(), std::max<std::size_t>(text.size(), 1) * names.size()),
                  u' ');
    for (std::size_t column = 0; column < text.size(); ++column) {
      padded[row + (column * names.size())] = text[column];
    }
  }
  return make_variable("names", MAT_C_CHAR, MAT_T_UINT16,
                       {names.size(), padded.size() / names.size()}, padded.data(), 0);
}

/// matio does not report a full disk, so the file is read back.
bool reads_back(const Path& path, const Texts& names,
                const std::function<bool(const Dataset&)>& is_same) {
  try {
    const auto file = open_mat(path);
    const std::vector<Listing>& listings = file->listings();
    return listings.size() == (names.empty() ? 1U : 2U) &&
           is_same(file->read(listings.front(), {}).front()) &&
           (names.empty() || file->read_texts(listings.back()).size() == names.size());
  } catch (const InputError&) {
    return false;
  }
}

void write_variables(const Path& path, matvar_t* matrix, std::size_t bytes, const Texts& names,
                     const std::function<bool(const Dataset&)>& is_same) {
  // Version 5, which SciPy opens too, holds 2 GB in a variable.
  const mat_ft version = bytes < 2'000'000'000 ? MAT_FT_MAT5 : MAT_FT_MAT73;
  const auto store = version == MAT_FT_MAT5 ? cells_of_names : rows_of_names;
  const MatVariable texts = names.empty() ? nullptr : store(names);
  OutputFile output(path);
  output.write_by_name([&](const Path& temporary) {
    mat_t* file = Mat_CreateVer(
        temporary.c_str(),
        version == MAT_FT_MAT5 ? "MATLAB 5.0 MAT-file, written by Gramsmith" : nullptr, version);
    if (file == nullptr) {
      return false;
    }
    const bool written = Mat_VarWrite(file, matrix, MAT_COMPRESSION_NONE) == 0 &&
                         (!texts || Mat_VarWrite(file, texts.get(), MAT_COMPRESSION_NONE) == 0);
    return Mat_Close(file) == 0 && written && reads_back(temporary, names, is_same);
  });
  output.commit();
}

}  // namespace

void write_mat(const Path& path, const char* variable, const arma::mat& matrix,
               const Texts& names) {
  const MatVariable dense =
      make_variable(variable, MAT_C_DOUBLE, MAT_T_DOUBLE, {matrix.n_rows, matrix.n_cols},
                    matrix.memptr(), MAT_F_DONT_COPY_DATA);
  write_variables(path, dense.get(), 8 * matrix.n_elem, names, [&](const Dataset& read) {
    return arma::approx_equal(read.values, matrix, "absdiff", 0.0);
  });
}

void write_mat(const Path& path, const char* variable, const arma::sp_mat& matrix,
               const Texts& names) {
  matrix.sync();
  // Armadillo's arrays have an entry to spare, which matio needs when there is no other.
  std::vector<mat_uint32_t> rows(matrix.row_indices, matrix.row_indices + matrix.n_nonzero + 1);
  std::vector<mat_uint32_t> starts(matrix.col_ptrs, matrix.col_ptrs + matrix.n_cols + 1);
  const auto count = static_cast<mat_uint32_t>(std::max<arma::uword>(matrix.n_nonzero, 1));
  const mat_sparse_t entries{count,
                             rows.data(),
                             count,
                             starts.data(),
                             static_cast<mat_uint32_t>(starts.size()),
                             count,
                             const_cast<double*>(matrix.values)};
  const MatVariable sparse =
      make_variable(variable, MAT_C_SPARSE, MAT_T_DOUBLE, {matrix.n_rows, matrix.n_cols}, &entries,
                    MAT_F_DONT_COPY_DATA);
  write_variables(path, sparse.get(), 12 * matrix.n_nonzero, names, [&](const Dataset& read) {
    return arma::approx_equal(read.sparse_values, matrix, "absdiff", 0.0);
  });
}

}  // namespace gramsmith::detail

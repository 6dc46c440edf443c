#include <algorithm>
#include <array>
#include <deque>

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

/// It refers to the matrix, as a `SparseVariable` does.
MatVariable variable_of(const char* name, const arma::mat& matrix) {
  return make_variable(name, MAT_C_DOUBLE, MAT_T_DOUBLE, {matrix.n_rows, matrix.n_cols},
                       matrix.memptr(), MAT_F_DONT_COPY_DATA);
}

class SparseVariable : private boost::noncopyable {
 public:
  explicit SparseVariable(const arma::sp_mat& matrix) : sizes_{matrix.n_rows, matrix.n_cols} {
    matrix.sync();
    // Armadillo's arrays have an entry to spare, which matio needs when there is no other.
    rows_.assign(matrix.row_indices, matrix.row_indices + matrix.n_nonzero + 1);
    starts_.assign(matrix.col_ptrs, matrix.col_ptrs + matrix.n_cols + 1);
    const auto count = static_cast<mat_uint32_t>(std::max<arma::uword>(matrix.n_nonzero, 1));
    entries_ = {count,
                rows_.data(),
                count,
                starts_.data(),
                static_cast<mat_uint32_t>(starts_.size()),
                count,
                const_cast<double*>(matrix.values)};
  }

  [[nodiscard]] MatVariable named(const char* name) const {
    return make_variable(name, MAT_C_SPARSE, MAT_T_DOUBLE, sizes_, &entries_, MAT_F_DONT_COPY_DATA);
  }

 private:
  std::array<std::size_t, 2> sizes_;
  std::vector<mat_uint32_t> rows_;
  std::vector<mat_uint32_t> starts_;
  mat_sparse_t entries_{};
};

/// Version 5, which SciPy opens too, holds 2 GB in a variable.
mat_ft version_for(std::size_t bytes) { return bytes < 2'000'000'000 ? MAT_FT_MAT5 : MAT_FT_MAT73; }

/// matio does not report a full disk, so the file is read back.
void write_variables(const Path& path, const std::vector<MatVariable>& variables, mat_ft version,
                     const std::function<bool(const VariableFile&)>& is_whole) {
  OutputFile output(path);
  output.write_by_name([&](const Path& temporary) {
    mat_t* file = Mat_CreateVer(
        temporary.c_str(),
        version == MAT_FT_MAT5 ? "MATLAB 5.0 MAT-file, written by Gramsmith" : nullptr, version);
    if (file == nullptr) {
      return false;
    }
    const bool written = std::ranges::all_of(variables, [&](const MatVariable& variable) {
      return Mat_VarWrite(file, variable.get(), MAT_COMPRESSION_NONE) == 0;
    });
    try {
      return Mat_Close(file) == 0 && written && is_whole(*open_mat(temporary));
    } catch (const InputError&) {
      return false;
    }
  });
  output.commit();
}

void write_named_matrix(const Path& path, MatVariable matrix, std::size_t bytes, const Texts& names,
                        const std::function<bool(const Dataset&)>& is_same) {
  const mat_ft version = version_for(bytes);
  std::vector<MatVariable> variables;
  variables.push_back(std::move(matrix));
  if (!names.empty()) {
    variables.push_back((version == MAT_FT_MAT5 ? cells_of_names : rows_of_names)(names));
  }
  write_variables(path, variables, version, [&](const VariableFile& file) {
    const std::vector<Listing>& listings = file.listings();
    return listings.size() == variables.size() &&
           is_same(file.read(listings.front(), {}).front()) &&
           (names.empty() || file.read_texts(listings.back()).size() == names.size());
  });
}

}  // namespace

void write_mat(const Path& path, const char* variable, const arma::mat& matrix,
               const Texts& names) {
  write_named_matrix(
      path, variable_of(variable, matrix), 8 * matrix.n_elem, names,
      [&](const Dataset& read) { return arma::approx_equal(read.values, matrix, "absdiff", 0.0); });
}

void write_mat(const Path& path, const char* variable, const arma::sp_mat& matrix,
               const Texts& names) {
  const SparseVariable sparse(matrix);
  write_named_matrix(path, sparse.named(variable), 12 * matrix.n_nonzero, names,
                     [&](const Dataset& read) {
                       return arma::approx_equal(read.sparse_values, matrix, "absdiff", 0.0);
                     });
}

void write_mat(const Path& path, const std::vector<MatMatrix>& matrices) {
  std::deque<SparseVariable> sparse;
  std::vector<MatVariable> variables;
  std::size_t bytes = 0;
  for (const auto& [name, matrix] : matrices) {
    variables.push_back(matrix.is_sparse()
                            ? sparse.emplace_back(matrix.sparse_values).named(name.c_str())
                            : variable_of(name.c_str(), matrix.values));
    bytes += (8 * matrix.values.n_elem) + (12 * matrix.sparse_values.n_nonzero);
  }
  write_variables(path, variables, version_for(bytes), [&](const VariableFile& file) {
    const std::vector<Listing>& listings = file.listings();
    const auto last = std::ranges::find(listings, matrices.back().name, &Listing::name);
    return last != listings.end() &&
           arma::approx_equal(file.read(*last, {}).front().values.as_col(),
                              matrices.back().matrix.values, "absdiff", 0.0);
  });
}

}  // namespace gramsmith::detail
